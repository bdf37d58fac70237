// CUDA's mathematical functions in OpenCL C. C++ converts their arguments, where OpenCL would find
// the call ambiguous.

#if GPUFUSE_FP64
typedef double GPUFUSE_WIDE;
GPUFUSE_FN double GPUFUSE_REAL(double x) { return x; }
#else
typedef float GPUFUSE_WIDE;
#endif
GPUFUSE_FN float GPUFUSE_REAL(float x) { return x; }

// OpenCL's abs() is unsigned, and its min() and max() leave NaN undefined.
#define GPUFUSE_ORDER(T, magnitude, least, most)             \
  GPUFUSE_FN T gpufuse_abs(T x) { return magnitude(x); }     \
  GPUFUSE_FN T GPUFUSE_MIN(T a, T b) { return least(a, b); } \
  GPUFUSE_FN T GPUFUSE_MAX(T a, T b) { return most(a, b); }
#define GPUFUSE_INTEGER(T)        \
  GPUFUSE_ORDER(T, abs, min, max) \
  GPUFUSE_FN GPUFUSE_WIDE GPUFUSE_REAL(T x) { return x; }
GPUFUSE_INTEGER(int)
GPUFUSE_INTEGER(uint)
GPUFUSE_INTEGER(long)
GPUFUSE_INTEGER(ulong)
GPUFUSE_ORDER(float, fabs, fmin, fmax)
#if GPUFUSE_FP64
GPUFUSE_ORDER(double, fabs, fmin, fmax)
#endif

#define GPUFUSE_AS(T, f, a, b) f((T)(a), (T)(b))
#define GPUFUSE_REALS(f, a, b) GPUFUSE_AS(__typeof__(GPUFUSE_REAL(a) + GPUFUSE_REAL(b)), f, a, b)
#define gpufuse_min(a, b) GPUFUSE_AS(__typeof__((a) + (b)), GPUFUSE_MIN, a, b)
#define gpufuse_max(a, b) GPUFUSE_AS(__typeof__((a) + (b)), GPUFUSE_MAX, a, b)
#define gpufuse_labs(x) gpufuse_abs((long)(x))
#define gpufuse_llabs(x) gpufuse_abs((long)(x))

#define gpufuse_sqrt(x) sqrt(GPUFUSE_REAL(x))
#define gpufuse_sqrtf(x) sqrt((float)(x))
#define gpufuse_rsqrt(x) rsqrt(GPUFUSE_REAL(x))
#define gpufuse_rsqrtf(x) rsqrt((float)(x))
#define gpufuse_cbrt(x) cbrt(GPUFUSE_REAL(x))
#define gpufuse_cbrtf(x) cbrt((float)(x))
#define gpufuse_exp(x) exp(GPUFUSE_REAL(x))
#define gpufuse_expf(x) exp((float)(x))
#define gpufuse_exp2(x) exp2(GPUFUSE_REAL(x))
#define gpufuse_exp2f(x) exp2((float)(x))
#define gpufuse_exp10(x) exp10(GPUFUSE_REAL(x))
#define gpufuse_exp10f(x) exp10((float)(x))
#define gpufuse_expm1(x) expm1(GPUFUSE_REAL(x))
#define gpufuse_expm1f(x) expm1((float)(x))
#define gpufuse_log(x) log(GPUFUSE_REAL(x))
#define gpufuse_logf(x) log((float)(x))
#define gpufuse_log2(x) log2(GPUFUSE_REAL(x))
#define gpufuse_log2f(x) log2((float)(x))
#define gpufuse_log10(x) log10(GPUFUSE_REAL(x))
#define gpufuse_log10f(x) log10((float)(x))
#define gpufuse_log1p(x) log1p(GPUFUSE_REAL(x))
#define gpufuse_log1pf(x) log1p((float)(x))
#define gpufuse_sin(x) sin(GPUFUSE_REAL(x))
#define gpufuse_sinf(x) sin((float)(x))
#define gpufuse_cos(x) cos(GPUFUSE_REAL(x))
#define gpufuse_cosf(x) cos((float)(x))
#define gpufuse_tan(x) tan(GPUFUSE_REAL(x))
#define gpufuse_tanf(x) tan((float)(x))
#define gpufuse_asin(x) asin(GPUFUSE_REAL(x))
#define gpufuse_asinf(x) asin((float)(x))
#define gpufuse_acos(x) acos(GPUFUSE_REAL(x))
#define gpufuse_acosf(x) acos((float)(x))
#define gpufuse_atan(x) atan(GPUFUSE_REAL(x))
#define gpufuse_atanf(x) atan((float)(x))
#define gpufuse_sinh(x) sinh(GPUFUSE_REAL(x))
#define gpufuse_sinhf(x) sinh((float)(x))
#define gpufuse_cosh(x) cosh(GPUFUSE_REAL(x))
#define gpufuse_coshf(x) cosh((float)(x))
#define gpufuse_tanh(x) tanh(GPUFUSE_REAL(x))
#define gpufuse_tanhf(x) tanh((float)(x))
#define gpufuse_asinh(x) asinh(GPUFUSE_REAL(x))
#define gpufuse_asinhf(x) asinh((float)(x))
#define gpufuse_acosh(x) acosh(GPUFUSE_REAL(x))
#define gpufuse_acoshf(x) acosh((float)(x))
#define gpufuse_atanh(x) atanh(GPUFUSE_REAL(x))
#define gpufuse_atanhf(x) atanh((float)(x))
#define gpufuse_sinpi(x) sinpi(GPUFUSE_REAL(x))
#define gpufuse_sinpif(x) sinpi((float)(x))
#define gpufuse_cospi(x) cospi(GPUFUSE_REAL(x))
#define gpufuse_cospif(x) cospi((float)(x))
#define gpufuse_erf(x) erf(GPUFUSE_REAL(x))
#define gpufuse_erff(x) erf((float)(x))
#define gpufuse_erfc(x) erfc(GPUFUSE_REAL(x))
#define gpufuse_erfcf(x) erfc((float)(x))
#define gpufuse_lgamma(x) lgamma(GPUFUSE_REAL(x))
#define gpufuse_lgammaf(x) lgamma((float)(x))
#define gpufuse_tgamma(x) tgamma(GPUFUSE_REAL(x))
#define gpufuse_tgammaf(x) tgamma((float)(x))
#define gpufuse_fabs(x) fabs(GPUFUSE_REAL(x))
#define gpufuse_fabsf(x) fabs((float)(x))
#define gpufuse_floor(x) floor(GPUFUSE_REAL(x))
#define gpufuse_floorf(x) floor((float)(x))
#define gpufuse_ceil(x) ceil(GPUFUSE_REAL(x))
#define gpufuse_ceilf(x) ceil((float)(x))
#define gpufuse_trunc(x) trunc(GPUFUSE_REAL(x))
#define gpufuse_truncf(x) trunc((float)(x))
#define gpufuse_round(x) round(GPUFUSE_REAL(x))
#define gpufuse_roundf(x) round((float)(x))
#define gpufuse_rint(x) rint(GPUFUSE_REAL(x))
#define gpufuse_rintf(x) rint((float)(x))

#define gpufuse_pow(a, b) GPUFUSE_REALS(pow, a, b)
#define gpufuse_powf(a, b) GPUFUSE_AS(float, pow, a, b)
#define gpufuse_atan2(a, b) GPUFUSE_REALS(atan2, a, b)
#define gpufuse_atan2f(a, b) GPUFUSE_AS(float, atan2, a, b)
#define gpufuse_hypot(a, b) GPUFUSE_REALS(hypot, a, b)
#define gpufuse_hypotf(a, b) GPUFUSE_AS(float, hypot, a, b)
#define gpufuse_fmod(a, b) GPUFUSE_REALS(fmod, a, b)
#define gpufuse_fmodf(a, b) GPUFUSE_AS(float, fmod, a, b)
#define gpufuse_remainder(a, b) GPUFUSE_REALS(remainder, a, b)
#define gpufuse_remainderf(a, b) GPUFUSE_AS(float, remainder, a, b)
#define gpufuse_fmin(a, b) GPUFUSE_REALS(fmin, a, b)
#define gpufuse_fminf(a, b) GPUFUSE_AS(float, fmin, a, b)
#define gpufuse_fmax(a, b) GPUFUSE_REALS(fmax, a, b)
#define gpufuse_fmaxf(a, b) GPUFUSE_AS(float, fmax, a, b)
#define gpufuse_fdim(a, b) GPUFUSE_REALS(fdim, a, b)
#define gpufuse_fdimf(a, b) GPUFUSE_AS(float, fdim, a, b)
#define gpufuse_copysign(a, b) GPUFUSE_REALS(copysign, a, b)
#define gpufuse_copysignf(a, b) GPUFUSE_AS(float, copysign, a, b)
#define gpufuse_nextafter(a, b) GPUFUSE_REALS(nextafter, a, b)
#define gpufuse_nextafterf(a, b) GPUFUSE_AS(float, nextafter, a, b)

#define gpufuse___expf gpufuse_expf
#define gpufuse___exp10f gpufuse_exp10f
#define gpufuse___logf gpufuse_logf
#define gpufuse___log2f gpufuse_log2f
#define gpufuse___log10f gpufuse_log10f
#define gpufuse___sinf gpufuse_sinf
#define gpufuse___cosf gpufuse_cosf
#define gpufuse___tanf gpufuse_tanf
#define gpufuse___powf gpufuse_powf
#define gpufuse___fdividef(a, b) ((float)(a) / (float)(b))
#define gpufuse___saturatef(x) clamp((float)(x), 0.0f, 1.0f)
#define gpufuse_fma(a, b, c) GPUFUSE_FMA(__typeof__(GPUFUSE_REAL((a) * (b) + (c))), a, b, c)
#define gpufuse_fmaf(a, b, c) GPUFUSE_FMA(float, a, b, c)
#define GPUFUSE_FMA(T, a, b, c) fma((T)(a), (T)(b), (T)(c))
#define gpufuse_ldexpf(x, n) ldexp((float)(x), n)
#define gpufuse_lround(x) ((long)gpufuse_round(x))
#define gpufuse_lroundf(x) ((long)gpufuse_roundf(x))
#define gpufuse_sincos(x, s, c) ((void)(*(s) = sincos(GPUFUSE_REAL(x), c)))
#define gpufuse_sincosf(x, s, c) gpufuse_sincos((float)(x), s, c)
#define gpufuse_normcdf(x) (erfc(-(double)(x)*M_SQRT1_2) / 2)
#define gpufuse_normcdff(x) (erfc(-(float)(x)*M_SQRT1_2_F) / 2)
