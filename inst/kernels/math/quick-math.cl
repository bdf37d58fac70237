// Division, square root and logarithm of positive normal numbers, within 2 ulp. On a GPU the
// library's versions spend about half their instructions on special cases and the last bit.

#ifndef GF_QUICK_MATH_CL
#define GF_QUICK_MATH_CL

#include "math/numerics.cl"

#if GF_FP64 && (defined(__CUDACC__) || defined(__NV_CL_C_VERSION))
#define GF_ESTIMATES 1

// The hardware's estimates have 20 bits or more.
GF_FN real gf_rough_inverse(real x) {
  real inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(x));
  return inverse;
}

GF_FN real gf_rough_inverse_sqrt(real x) {
  real inverse;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(x));
  return inverse;
}

GF_FN real gf_quick_divide(real a, real b) {
  real inverse = gf_rough_inverse(b);
  real error = fma(-b, inverse, 1.0), rough = a * inverse;
  return fma(rough, fma(error, error, error), rough);
}

GF_FN real gf_quick_sqrt(real x) {
  real inverse = gf_rough_inverse_sqrt(x);
  real rough = x * inverse, error = fma(-rough, inverse, 1.0);
  return fma(rough * error, fma(error, 0.375, 0.5), rough);
}

#else
#define GF_ESTIMATES 0

GF_FN real gf_quick_divide(real a, real b) { return a / b; }
GF_FN real gf_quick_sqrt(real x) { return sqrt(x); }

#endif

#if GF_FP64

// Chebyshev fit of (atanh(s) / s - 1) / s^2 in s^2, for |s| <= 3 - 2 sqrt(2).
GF_COEFFICIENTS real gf_atanh_fit[] = {0.3333333333333335, 0.19999999999949752, 0.14285714312987743,
                                       0.1111110556739754, 0.09091444562630861, 0.07665860800278021,
                                       0.07308224842521703};

// The m within a factor sqrt(2) of 1 for which x = 2^e m. Adds e to `exponent`.
GF_FN real gf_near_one(real x, int* exponent) {
  u64 bits = gf_double_bits(x);
  int e = ((int)(bits >> 32) - 0x3fe6a09e) >> 20;
  *exponent += e;
  return gf_bits_double((u64)((u32)(bits >> 32) - ((u32)e << 20)) << 32 | (u32)bits);
}

// log(m) = 2 atanh((m - 1) / (m + 1)).
GF_FN real gf_half_log(real x) {
  int e = 0;
  real m = gf_near_one(x, &e);
  real s = gf_quick_divide(m - 1, m + 1), square = s * s;
  return fma((real)e, 0.5 * GF_LN2, fma(s * square, GF_POLYNOMIAL(gf_atanh_fit, square), s));
}

#else

GF_FN real gf_half_log(real x) { return log(x) / 2; }

#endif

GF_FN real gf_quick_log(real x) { return 2 * gf_half_log(x); }

#endif
