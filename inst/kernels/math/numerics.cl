// Constants and small tools shared by the special functions.

// The host's compiler reads this file too.
#ifndef GF_NUMERICS_CL
#define GF_NUMERICS_CL

#define GF_PI ((real)3.141592653589793)
#define GF_LN2 ((real)0.6931471805599453)
#define GF_SQRT_2PI ((real)2.5066282746310007)
#define GF_INV_SQRT_2PI ((real)0.3989422804014327)
#define GF_LOG_SQRT_2PI ((real)0.9189385332046728)

// The first of two values on a device with doubles, the second on one without.
#if GF_FP64
#define GF_BY_PRECISION(for_double, for_float) (for_double)
#else
#define GF_BY_PRECISION(for_double, for_float) (for_float)
#endif

// A table that the compiler must read from constant memory. CUDA would otherwise fold it into the
// code, where a double costs two instructions instead of at most one.
#ifdef __CUDACC__
#define GF_COEFFICIENTS __constant__
#else
#define GF_COEFFICIENTS GF_TABLE
#endif

// c[0] + c[1] x + ... + c[n - 1] x^(n - 1).
GF_FN real gf_horner(GF_CONSTANT real* c, int n, real x) {
  real sum = c[n - 1];
#pragma unroll
  for (int i = n - 2; i >= 0; i--) sum = fma(sum, x, c[i]);
  return sum;
}

#define GF_POLYNOMIAL(table, x) gf_horner(table, (int)(sizeof(table) / sizeof(real)), x)

GF_FN int gf_finite(real x) { return fabs(x) < GF_INF; }

GF_FN int gf_is_interval(real low, real high) {
  return -GF_INF < low && low <= high && high < GF_INF;
}

// R's rule for a mathematical function: NA in gives NA, else NaN in gives NaN, and any other NaN
// result is a warning. Routines below a GF_CALLED_FN only return NaN and leave `flags` to this,
// because a variable whose address crosses a call cannot stay in a register.
GF_FN real gf_checked(real result, real a, real b, real c, int* flags) {
  if (a != a || b != b || c != c) {
    return gf_is_na(a) || gf_is_na(b) || gf_is_na(c) ? GF_NA : GF_NAN;
  }
  if (result != result) *flags |= GF_WARN_NAN;
  return result;
}

#endif
