// The overloads of <cmath> that nvcc has and NVRTC lacks: integer and mixed arguments are doubles.

#define GPUFUSE_OF_INTEGER(f)                    \
  template <class T, class = decltype(1 << T())> \
  __device__ double f(T x) {                     \
    return f((double)x);                         \
  }

// Among built-in types, only the arithmetic ones are at once not classes and multipliable.
#define GPUFUSE_OF_MIXED(f)                                      \
  template <class A, class B, class = decltype(A() * B()),       \
            char(*)[!__is_class(A) && !__is_class(B)] = nullptr> \
  __device__ double f(A a, B b) {                                \
    return f((double)a, (double)b);                              \
  }

// clang-format off
GPUFUSE_OF_INTEGER(sqrt) GPUFUSE_OF_INTEGER(cbrt) GPUFUSE_OF_INTEGER(exp) GPUFUSE_OF_INTEGER(exp2)
GPUFUSE_OF_INTEGER(expm1) GPUFUSE_OF_INTEGER(log) GPUFUSE_OF_INTEGER(log2) GPUFUSE_OF_INTEGER(log10)
GPUFUSE_OF_INTEGER(log1p) GPUFUSE_OF_INTEGER(sin) GPUFUSE_OF_INTEGER(cos) GPUFUSE_OF_INTEGER(tan)
GPUFUSE_OF_INTEGER(atan) GPUFUSE_OF_INTEGER(tanh) GPUFUSE_OF_INTEGER(erf) GPUFUSE_OF_INTEGER(lgamma)
GPUFUSE_OF_INTEGER(tgamma) GPUFUSE_OF_INTEGER(fabs) GPUFUSE_OF_INTEGER(floor)
GPUFUSE_OF_INTEGER(ceil) GPUFUSE_OF_INTEGER(round)
GPUFUSE_OF_MIXED(pow) GPUFUSE_OF_MIXED(atan2) GPUFUSE_OF_MIXED(hypot) GPUFUSE_OF_MIXED(fmod)
GPUFUSE_OF_MIXED(fmin) GPUFUSE_OF_MIXED(fmax) GPUFUSE_OF_MIXED(copysign)
    // clang-format on
