// Powers and logarithms. A device's pow() and log10() may be an ulp out, and programs rely on
// 3^5 == 243 and log10(1000) == 3.
#include "core/fused.cl"

// Double-double numbers: high + low, with twice the bits of `real`.
typedef struct {
  real high;
  real low;
} gf_wide;

GF_FN gf_wide gf_wide_product(gf_wide a, gf_wide b) {
  gf_wide p;
  p.high = a.high * b.high;
  p.low = fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -p.high)));
  return p;
}

// x^n by squaring. Gives NaN or a value outside the normal range where that fails.
GF_FN real gf_whole_power(real x, int n) {
  gf_wide result = {1, 0};
  gf_wide square = {x, 0};
  for (int rest = n < 0 ? -n : n;; square = gf_wide_product(square, square)) {
    if (rest & 1) result = gf_wide_product(result, square);
    rest >>= 1;
    if (rest == 0) break;
  }
  if (n >= 0) return result.high + result.low;
  const real inverse = 1 / result.high;
  return fma(inverse, fma(-inverse, result.high, (real)1) - inverse * result.low, inverse);
}

GF_CALLED_FN real gf_any_power(real x, real y) {
  if (x == 1 || y == 0) return 1;
  if (x != x || y != y) return gf_missing(x, y);
  if (x == 0) return y > 0 ? 0 : GF_INF;
  // R departs from C for a negative x when either is infinite.
  if (x < 0 && (fabs(y) == GF_INF || y != floor(y))) return GF_NAN;
  if (x == -GF_INF && y < 0) return 0;
  if (x == 2 && fabs(y) < 2000 && y == floor(y)) return ldexp((real)1, (int)y);
  return y == 0.5f ? sqrt(x) : pow(x, y);
}

GF_FN real gf_power(real x, real y) {
  if (fabs(y) <= 1024 && y == floor(y)) {
    const real result = gf_whole_power(x, (int)y);
    // Near underflow the low half loses its bits.
    const real least = GF_REAL_MIN / GF_EPSILON;
    if (fabs(result) > least && fabs(result) < 1 / least) return result;
  }
  return gf_any_power(x, y);
}

GF_FN real gf_snap_logarithm(real logarithm, real base, real x) {
  const real whole = rint(logarithm);
  const int near = fabs(logarithm - whole) <= 4 * GF_EPSILON * fabs(whole);
  return near && gf_power(base, whole) == x ? whole : logarithm;
}

GF_FN real gf_log2(real x) { return gf_snap_logarithm(log2(x), 2, x); }
GF_FN real gf_log10(real x) { return gf_snap_logarithm(log10(x), 10, x); }

GF_FN real gf_log_base(real x, real base, real log_base) {
  return base == 10 ? gf_log10(x) : base == 2 ? gf_log2(x) : log(x) / log_base;
}
