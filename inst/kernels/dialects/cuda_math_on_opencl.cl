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
GPUFUSE_ORDER(float, fabs, fmin, fmax)
#if GPUFUSE_FP64
GPUFUSE_ORDER(double, fabs, fmin, fmax)
#endif
#pragma each int uint long ulong
GPUFUSE_ORDER($0, abs, min, max)
GPUFUSE_FN GPUFUSE_WIDE GPUFUSE_REAL($0 x) { return x; }

#define GPUFUSE_AS(T, f, a, b) f((T)(a), (T)(b))
#define GPUFUSE_REALS(f, a, b) GPUFUSE_AS(__typeof__(GPUFUSE_REAL(a) + GPUFUSE_REAL(b)), f, a, b)
#define gpufuse_min(a, b) GPUFUSE_AS(__typeof__((a) + (b)), GPUFUSE_MIN, a, b)
#define gpufuse_max(a, b) GPUFUSE_AS(__typeof__((a) + (b)), GPUFUSE_MAX, a, b)
#define gpufuse_labs(x) gpufuse_abs((long)(x))
#define gpufuse_llabs(x) gpufuse_abs((long)(x))

#pragma each sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan
#pragma each sinh cosh tanh asinh acosh atanh sinpi cospi erf erfc lgamma tgamma fabs floor ceil
#pragma each trunc round rint
#define gpufuse_$0(x) $0(GPUFUSE_REAL(x))
#define gpufuse_$0f(x) $0((float)(x))

#pragma each pow atan2 hypot fmod remainder fmin fmax fdim copysign nextafter
#define gpufuse_$0(a, b) GPUFUSE_REALS($0, a, b)
#define gpufuse_$0f(a, b) GPUFUSE_AS(float, $0, a, b)

#pragma each expf exp10f logf log2f log10f sinf cosf tanf powf
#define gpufuse___$0 gpufuse_$0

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
