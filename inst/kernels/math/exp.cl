// exp() within 1 ulp, which keeps NA. On a GPU the library's version spends a third of its
// instructions on loading constants.
#include "core/fast-path.cl"
#include "math/numerics.cl"

#if GF_FP64

// Chebyshev fit of (exp(r) - 1 - r) / r^2, for |r| <= log(2) / 2.
GF_COEFFICIENTS real gf_exp_fit[] = {
    0.5000000000000001,     0.16666666666666669,    0.041666666666624136,   0.008333333333330063,
    0.001388888891720967,   0.00019841269863050506, 2.4801521302241082e-05, 2.7557268464831627e-06,
    2.7620085455018414e-07, 2.510038319586702e-08};

// 1 / log(2), then log(2) in two parts. Adding the last rounds to a whole number, which the low
// word then holds, with 64 more.
GF_COEFFICIENTS real gf_exp_steps[] = {1.4426950408889634, 0.6931471805599453,
                                       2.3190468138462996e-17, 0x1.8p52 + 64};

GF_FN real gf_with_high_word(real x, u32 word) {
  return gf_bits_double((u64)word << 32 | (u32)gf_double_bits(x));
}

// exp(x) 2^(64 + more), which must not overflow. Below x = -750 it is its value there, so it is
// normal, and one multiplication then rounds it to a subnormal number or to 0.
GF_FN real gf_raised_exp(real x, int more) {
  x = gf_with_high_word(x, gf_float_bits(fmax(gf_leading(x), gf_leading(-750))));
  const real shifted = fma(x, gf_exp_steps[0], gf_exp_steps[3]);
  const real whole = shifted - gf_exp_steps[3];
  const real r = fma(-whole, gf_exp_steps[2], fma(-whole, gf_exp_steps[1], x));
  const real power = fma(fma(GF_POLYNOMIAL(gf_exp_fit, r), r, 1.0), r, 1.0);
  const u32 exponent = (u32)gf_double_bits(shifted) + more;
  return gf_with_high_word(power, (u32)(gf_double_bits(power) >> 32) + (exponent << 20));
}

// For x < 664.
GF_FN real gf_moderate_exp(real x) { return gf_raised_exp(x, 0) * 0x1p-64; }

GF_FN real gf_exp(real x, int* fast) {
  const int rare = gf_is_rare(gf_leading(x) < gf_leading(664), fast);
  const real raised = gf_raised_exp(x, rare ? -128 : 0);
  if (rare) return x < 0 ? 0 : x < 710 ? raised * 0x1p64 : x > 0 ? GF_INF : x;
  return raised * 0x1p-64;
}

#else

GF_FN real gf_moderate_exp(real x) { return exp(x); }

#endif
