// Division by reciprocals, for the kernels that factor and solve. Each of their steps waits for the
// last, and a true division would add branches to every one.
#include "core/warp.cl"

// For loops over registers, which only a GPU needs unrolled.
#if GF_CPU
#define GF_UNROLLED
#else
#define GF_UNROLLED _Pragma("unroll")
#endif

// The reciprocal of a subnormal number would overflow, so such a divisor is scaled up first.
typedef struct {
  number scale;
  number reciprocal;
} Divisor;

GF_FN Divisor divisor_of(number b) {
  const number scale = fabs(b) < 0x1p-100f ? 0x1p64f : 1;
  const Divisor result = {scale, 1 / (b * scale)};
  return result;
}

GF_FN number rough_quotient(number a, Divisor by) { return a * by.scale * by.reciprocal; }

// A step of Newton's method makes it as good as a / b, unless something is not finite.
GF_FN number quotient(number a, number b, Divisor by) {
  const number rough = rough_quotient(a, by);
  const number better = fma(fma(-rough, b, a) * by.scale, by.reciprocal, rough);
  return fabs(better) < INFINITY ? better : rough;
}

// For a number far from overflow and underflow.
GF_FN number plain_reciprocal(number b) {
#if GF_WARPS && GF_DOUBLE
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(b));
  const double error = fma(-b, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
#else
  return 1 / b;
#endif
}

// A local address that stays in a register. NVIDIA's compiler would work it out again at each use.
#if GF_WARPS
GF_FN GF_LOCAL void* pinned(GF_LOCAL void* pointer) {
#ifdef __CUDACC__
  return __cvta_shared_to_generic(gf_shuffle_up((u32)__cvta_generic_to_shared(pointer), 1));
#else
  return (GF_LOCAL void*)(size_t)gf_shuffle_up((u32)(size_t)pointer, 1);
#endif
}
#else
#define pinned(pointer) (pointer)
#endif
