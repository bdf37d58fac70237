// OpenCL's built-in functions in CUDA C.

#define GPUFUSE_FN static __device__ __forceinline__
#define GPUFUSE_GENERIC                        \
  template <class T, class U = T, class V = T> \
  GPUFUSE_FN

extern __shared__ __align__(32) char gpufuse_dynamic_memory[];

#define GPUFUSE_AXIS(name, v, beyond)                                    \
  GPUFUSE_FN size_t name(unsigned axis) {                                \
    return axis == 0 ? v.x : axis == 1 ? v.y : axis == 2 ? v.z : beyond; \
  }
GPUFUSE_AXIS(gpufuse_get_local_id, threadIdx, 0)
GPUFUSE_AXIS(gpufuse_get_group_id, blockIdx, 0)
GPUFUSE_AXIS(gpufuse_get_local_size, blockDim, 1)
GPUFUSE_AXIS(gpufuse_get_num_groups, gridDim, 1)
GPUFUSE_FN size_t gpufuse_get_global_id(unsigned axis) {
  return gpufuse_get_group_id(axis) * gpufuse_get_local_size(axis) + gpufuse_get_local_id(axis);
}
GPUFUSE_FN size_t gpufuse_get_global_size(unsigned axis) {
  return gpufuse_get_num_groups(axis) * gpufuse_get_local_size(axis);
}
GPUFUSE_FN size_t gpufuse_get_global_offset(unsigned) { return 0; }

enum { gpufuse_CLK_LOCAL_MEM_FENCE = 1, gpufuse_CLK_GLOBAL_MEM_FENCE = 2 };
#define gpufuse_barrier(flags) __syncthreads()
#define gpufuse_mem_fence(flags) __threadfence()
#define gpufuse_read_mem_fence gpufuse_mem_fence
#define gpufuse_write_mem_fence gpufuse_mem_fence
#define gpufuse_MAXFLOAT gpufuse_FLT_MAX

// CUDA's atomics take neither volatile pointers nor `long`. Only min and max depend on the sign.
GPUFUSE_GENERIC T* GPUFUSE_BITS(volatile T* p) { return (T*)p; }
GPUFUSE_FN unsigned long long* GPUFUSE_BITS(volatile long* p) { return (unsigned long long*)p; }
GPUFUSE_FN unsigned long long* GPUFUSE_BITS(volatile unsigned long* p) {
  return (unsigned long long*)p;
}
GPUFUSE_GENERIC auto GPUFUSE_SIGNED(volatile T* p) { return GPUFUSE_BITS(p); }
GPUFUSE_FN long long* GPUFUSE_SIGNED(volatile long* p) { return (long long*)p; }
#define GPUFUSE_ATOMIC(name, call) \
  GPUFUSE_GENERIC T name(volatile T* p, U v) { return call; }
GPUFUSE_ATOMIC(gpufuse_atomic_add, atomicAdd(GPUFUSE_BITS(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_sub, atomicAdd(GPUFUSE_BITS(p), -(T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_xchg, atomicExch(GPUFUSE_BITS(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_and, atomicAnd(GPUFUSE_BITS(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_or, atomicOr(GPUFUSE_BITS(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_xor, atomicXor(GPUFUSE_BITS(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_min, atomicMin(GPUFUSE_SIGNED(p), (T)v))
GPUFUSE_ATOMIC(gpufuse_atomic_max, atomicMax(GPUFUSE_SIGNED(p), (T)v))
GPUFUSE_GENERIC T gpufuse_atomic_cmpxchg(volatile T* p, U old, V v) {
  return atomicCAS(GPUFUSE_BITS(p), (T)old, (T)v);
}
#define gpufuse_atomic_inc(p) gpufuse_atomic_add(p, 1)
#define gpufuse_atomic_dec(p) gpufuse_atomic_sub(p, 1)
#pragma each add sub xchg and or xor min max cmpxchg inc dec
#define gpufuse_atom_$0 gpufuse_atomic_$0

// In OpenCL `fmax(x, 0)` has the type of x.
#pragma each min max fmin fmax pow fmod atan2 hypot copysign
GPUFUSE_GENERIC auto gpufuse_$0(T a, U b) { return $0((decltype(a + b))a, (decltype(a + b))b); }

GPUFUSE_GENERIC T gpufuse_mad(T a, U b, V c) { return fma(a, (T)b, (T)c); }
GPUFUSE_GENERIC T gpufuse_clamp(T x, U low, V high) { return min(max(x, (T)low), (T)high); }
GPUFUSE_GENERIC T gpufuse_mix(T a, U b, V share) { return a + (b - a) * share; }
GPUFUSE_GENERIC U gpufuse_step(T edge, U x) { return x < edge ? 0 : 1; }
GPUFUSE_GENERIC V gpufuse_smoothstep(T low, U high, V x) {
  const V t = gpufuse_clamp((V)((x - low) / (high - low)), 0, 1);
  return t * t * (3 - 2 * t);
}
GPUFUSE_GENERIC T gpufuse_sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }
GPUFUSE_GENERIC T gpufuse_select(T a, U b, V choose_b) { return choose_b ? b : a; }
GPUFUSE_GENERIC T gpufuse_degrees(T x) { return x * (T)(180 / gpufuse_M_PI); }
GPUFUSE_GENERIC T gpufuse_radians(T x) { return x * (T)(gpufuse_M_PI / 180); }
GPUFUSE_GENERIC T gpufuse_pown(T x, int n) { return pow(x, (T)n); }
GPUFUSE_GENERIC T gpufuse_powr(T x, U y) { return pow(x, (T)y); }
GPUFUSE_GENERIC T gpufuse_native_recip(T x) { return 1 / x; }
GPUFUSE_GENERIC T gpufuse_native_divide(T a, U b) { return a / b; }
GPUFUSE_GENERIC T gpufuse_fract(T x, T* whole) {
  *whole = floor(x);
  return fmin(x - *whole, nextafter((T)1, (T)0));
}
GPUFUSE_GENERIC T gpufuse_sincos(T x, T* cosine) {
  *cosine = cos(x);
  return sin(x);
}
#define gpufuse_native_powr gpufuse_powr
#pragma each sqrt rsqrt exp exp2 exp10 log log2 log10 sin cos tan
#define gpufuse_native_$0 $0
#pragma each sqrt rsqrt exp log sin cos
#define gpufuse_half_$0 $0

template <class T>
constexpr int GPUFUSE_WIDTH = 8 * sizeof(T);
GPUFUSE_GENERIC unsigned long long GPUFUSE_UNSIGNED(T x) {
  return x & (~0ULL >> (64 - GPUFUSE_WIDTH<T>));
}
GPUFUSE_GENERIC T gpufuse_popcount(T x) { return __popcll(GPUFUSE_UNSIGNED(x)); }
GPUFUSE_GENERIC T gpufuse_clz(T x) {
  return __clzll(GPUFUSE_UNSIGNED(x)) - (64 - GPUFUSE_WIDTH<T>);
}
GPUFUSE_GENERIC T gpufuse_rotate(T x, U n) {
  const int last = GPUFUSE_WIDTH<T> - 1;
  return GPUFUSE_UNSIGNED(x) << (n & last) | GPUFUSE_UNSIGNED(x) >> (-n & last);
}
GPUFUSE_GENERIC T gpufuse_abs_diff(T a, U b) { return a > b ? a - b : b - a; }
GPUFUSE_GENERIC T gpufuse_mul24(T a, U b) { return a * b; }
GPUFUSE_GENERIC T gpufuse_mad24(T a, U b, V c) { return a * b + c; }
GPUFUSE_FN int gpufuse_mul_hi(int a, int b) { return __mulhi(a, b); }
GPUFUSE_FN unsigned gpufuse_mul_hi(unsigned a, unsigned b) { return __umulhi(a, b); }
GPUFUSE_FN long gpufuse_mul_hi(long a, long b) { return __mul64hi(a, b); }
GPUFUSE_FN unsigned long gpufuse_mul_hi(unsigned long a, unsigned long b) {
  return __umul64hi(a, b);
}
// abs() of an int is unsigned in OpenCL.
GPUFUSE_FN unsigned gpufuse_abs(int x) { return abs(x); }
GPUFUSE_FN unsigned gpufuse_abs(unsigned x) { return x; }
GPUFUSE_FN unsigned long gpufuse_abs(long x) { return labs(x); }
GPUFUSE_FN unsigned long gpufuse_abs(unsigned long x) { return x; }

// OpenCL takes a shift's count modulo the width, where CUDA's result is 0. The rewriter turns
// `a << n` into `a << GPUFUSE_SHIFT() << n`, and `a <<= n` into `a <<= GPUFUSE_SHIFT() = n`.
struct GPUFUSE_SHIFT {
  long count = 0;
  constexpr __device__ GPUFUSE_SHIFT operator=(long n) const { return {n}; }
};
template <class T>
struct GPUFUSE_SHIFTED {
  T value;
  constexpr __device__ T operator<<(long n) const { return value << (n & (GPUFUSE_WIDTH<T> - 1)); }
  constexpr __device__ T operator>>(long n) const { return value >> (n & (GPUFUSE_WIDTH<T> - 1)); }
};
#define GPUFUSE_SHIFTING(op, update)                               \
  GPUFUSE_GENERIC constexpr auto operator op(T a, GPUFUSE_SHIFT) { \
    return GPUFUSE_SHIFTED<decltype(+a)>{+a};                      \
  }                                                                \
  GPUFUSE_GENERIC auto operator update(T& a, GPUFUSE_SHIFT n) {    \
    return a = a op GPUFUSE_SHIFT() op n.count;                    \
  }
GPUFUSE_SHIFTING(<<, <<=)
GPUFUSE_SHIFTING(>>, >>=)

template <class To, class From>
GPUFUSE_FN To GPUFUSE_SAME_BITS(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type() needs types of one size");
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}
#pragma each int long float double
#define gpufuse_as_$0 GPUFUSE_SAME_BITS<$0>
#define gpufuse_convert_$0(x) (($0)(x))
#pragma each uint ulong
#define gpufuse_as_$0 GPUFUSE_SAME_BITS<gpufuse_$0>
#define gpufuse_convert_$0(x) ((gpufuse_$0)(x))
#define gpufuse_convert_int_rte(x) ((int)rint(x))
#define gpufuse_convert_int_rtn(x) ((int)floor(x))
#define gpufuse_convert_int_rtp(x) ((int)ceil(x))
#define gpufuse_convert_int_rtz gpufuse_convert_int
#define gpufuse_convert_uchar_sat(x) ((unsigned char)gpufuse_clamp(+(x), 0, 255))
