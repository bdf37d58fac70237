// exp() within 1 ulp, which keeps NA. On a GPU the library's version spends a third of its
// instructions on loading constants.
#include "numerics.cl"

#if GF_FP64

// Chebyshev fit of (exp(r) - 1 - r) / r^2, for |r| <= log(2) / 2.
GF_COEFFICIENTS real gf_exp_fit[] = {
    0.5000000000000001,     0.16666666666666669,    0.041666666666624136,   0.008333333333330063,
    0.001388888891720967,   0.00019841269863050506, 2.4801521302241082e-05, 2.7557268464831627e-06,
    2.7620085455018414e-07, 2.510038319586702e-08};

// 1 / log(2), then log(2) in two parts.
GF_COEFFICIENTS real gf_exp_steps[] = {1.4426950408889634, 0.6931471805599453,
                                       2.3190468138462996e-17};

// x 2^k, where x and the result are normal.
GF_FN real gf_scale_normal(real x, int k) {
  const u64 bits = gf_double_bits(x);
  return gf_bits_double((u64)((u32)(bits >> 32) + ((u32)k << 20)) << 32 | (u32)bits);
}

GF_FN real gf_exp(real x) {
  // Adding this rounds to a whole number, which the low word then holds.
  const real shifted = fma(x, gf_exp_steps[0], 0x1.8p52);
  const int k = (int)gf_double_bits(shifted);
  const real whole = shifted - 0x1.8p52;
  const real r = fma(-whole, gf_exp_steps[2], fma(-whole, gf_exp_steps[1], x));
  const real power = fma(fma(GF_POLYNOMIAL(gf_exp_fit, r), r, 1.0), r, 1.0);
  // The high word of 708, below which in size the result is normal.
  if (((u32)(gf_double_bits(x) >> 32) & 0x7fffffff) < 0x40862000) return gf_scale_normal(power, k);
  if (fabs(x) < 746) return gf_scale_normal(power, k / 2) * gf_scale_normal(1, k - k / 2);
  return x < 0 ? 0 : x > 0 ? GF_INF : x;
}

#endif
