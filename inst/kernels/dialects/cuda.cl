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

#pragma each sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan atan tanh erf lgamma tgamma
#pragma each fabs floor ceil round
GPUFUSE_OF_INTEGER($0)
#pragma each pow atan2 hypot fmod fmin fmax copysign
GPUFUSE_OF_MIXED($0)
