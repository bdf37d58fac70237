// round() and signif() with digits.
#include "math/power.cl"

#if GF_FP64
#define GF_DECIMAL_DIGITS 15
#define GF_MAX_EXPONENT10 308
#else
#define GF_DECIMAL_DIGITS 6
#define GF_MAX_EXPONENT10 38
#endif

// Of the two neighbouring decimals, as doubles, the nearer; on a tie, the even one. This is the
// rule of R 4 (Maechler 2020, "Rounding to decimal digits in binary").
GF_FN real gf_round(real x, real digits) {
  if (x != x || digits != digits) return gf_missing(x, digits);
  const real size = fabs(x);
  const real places = floor(digits + 0.5f);
  if (size == GF_INF || size == 0 || places > GF_MAX_EXPONENT10 + GF_DECIMAL_DIGITS) return x;
  if (places < -GF_MAX_EXPONENT10) return 0;
  if (places == 0) return rint(x);
  // Nothing is left to round beyond the type's own digits.
  if (places + (logb(size) + 0.5f) * (real)0.3010299956639812 > GF_DECIMAL_DIGITS) return x;

  // Two factors, since 10^places alone can overflow.
  const real first = fmin(places, (real)GF_MAX_EXPONENT10);
  const real scale = gf_power(10, first);
  const real extra = gf_power(10, places - first);
  const real scaled = scale * size * extra;
  const real below = floor(scaled);
  const real down = below / scale / extra;
  const real up = ceil(scaled) / scale / extra;
  const int even = floor(below / 2) * 2 == below;
  return copysign(size - down < up - size || (size - down == up - size && even) ? down : up, x);
}

GF_FN real gf_signif(real x, real digits) {
  if (x != x || digits != digits) return gf_missing(x, digits);
  const real size = fabs(x);
  const real wanted = fmax(round(digits), (real)1);
  if (size == GF_INF || size == 0 || wanted > 22) return x;

  const real places = wanted - 1 - floor(gf_log10(size));
  const real first = fmin(fabs(places), (real)GF_MAX_EXPONENT10);
  const real scale = gf_power(10, first);
  const real extra = gf_power(10, fabs(places) - first);
  if (places > 0) return copysign(rint(size * scale * extra) / scale / extra, x);
  const real rounded = rint(size / scale) * scale;
  return copysign(rounded < GF_INF ? rounded : floor(size / scale) * scale, x);
}
