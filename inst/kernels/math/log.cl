// log() within 0.6 ulp. It gives NaN for a negative or missing x.
#include "core/fast-path.cl"
#include "math/quick-math.cl"

#if GF_FP64

// log(2) in two parts, of which the first times any exponent is exact.
GF_COEFFICIENTS real gf_log_steps[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

// As gf_quick_log(), with the rounding errors of the quotient and of the last sum put back.
GF_FN real gf_log(real x, int* fast) {
  int e = 0;
  if (gf_is_rare((u32)(gf_double_bits(x) >> 32) - 0x00100000 < 0x7fe00000, fast)) {
    if (!(x > 0 && x < GF_INF)) return x > 0 ? x : x == 0 ? -GF_INF : GF_NAN;
    x *= 0x1p54;
    e = -54;
  }
  const real m = gf_near_one(x, &e);
  const real f = m - 1, inverse = gf_quick_divide(1, m + 1);
  const real s = f * inverse, square = s * s;
  const real rest =
      fma(fma(-s, f, fma(-2.0, s, f)), inverse, s * square * GF_POLYNOMIAL(gf_atanh_fit, square));
  const real whole = e * gf_log_steps[0];
  const real sum = fma(2.0, s, whole);
  return sum + fma(2.0, rest, fma((real)e, gf_log_steps[1], fma(2.0, s, whole - sum)));
}

#endif
