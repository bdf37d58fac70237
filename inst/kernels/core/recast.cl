// Copies an array of type FROM to type TO, and sets `failed` unless every value FITS.

GF_KERNEL void recast(GF_GLOBAL const FROM* from, GF_GLOBAL TO* to, i64 n, GF_GLOBAL int* failed) {
  const i64 i = get_global_id(0);
  if (i >= n) return;
  const FROM x = from[i];
  if (FITS(x)) {
    to[i] = (TO)VALUE(x);
  } else {
    *failed = 1;
  }
}
