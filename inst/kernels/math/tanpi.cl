// As in R, exact at multiples of a quarter and NaN at the poles.
GF_FN real gf_tanpi(real x) {
  const real cosine = cospi(x);
  const real ratio = sinpi(x) / cosine;
  return cosine == 0 ? GF_NAN : 4 * x == floor(4 * x) ? rint(ratio) : ratio;
}
