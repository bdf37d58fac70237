// CUDA's built-in variables, barriers, atomics and intrinsics in OpenCL C.

#define GPUFUSE_FN static inline __attribute__((overloadable))

#define GPUFUSE_AXES(f) ((uint3)((uint)f(0), (uint)f(1), (uint)f(2)))
#define gpufuse_threadIdx GPUFUSE_AXES(get_local_id)
#define gpufuse_blockIdx GPUFUSE_AXES(get_group_id)
#define gpufuse_blockDim GPUFUSE_AXES(get_local_size)
#define gpufuse_gridDim GPUFUSE_AXES(get_num_groups)
typedef uint3 gpufuse_dim3;

#define gpufuse___syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define gpufuse___threadfence_block() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define gpufuse___threadfence gpufuse___threadfence_block

#define gpufuse_nullptr 0
#define gpufuse___align__(bytes) __attribute__((aligned(bytes)))
#define gpufuse___ldg(p) (*(p))
// OpenCL cannot stop a kernel, so assertions are off, as under NDEBUG.
#define gpufuse_assert(condition) ((void)0)

#define gpufuse___popc(x) ((int)popcount((uint)(x)))
#define gpufuse___popcll(x) ((int)popcount((ulong)(x)))
#define gpufuse___clz(x) clz((int)(x))
#define gpufuse___clzll(x) ((int)clz((long)(x)))
#define gpufuse___mul24(a, b) mul24((int)(a), (int)(b))
#define gpufuse___umul24(a, b) mul24((uint)(a), (uint)(b))
#define gpufuse___umulhi(a, b) mul_hi((uint)(a), (uint)(b))
#define gpufuse___umul64hi(a, b) mul_hi((ulong)(a), (ulong)(b))
#define gpufuse___float_as_int(x) as_int((float)(x))
#define gpufuse___float_as_uint(x) as_uint((float)(x))
#define gpufuse___int_as_float(x) as_float((int)(x))
#define gpufuse___uint_as_float(x) as_float((uint)(x))
#define gpufuse___double_as_longlong(x) as_long((double)(x))
#define gpufuse___longlong_as_double(x) as_double((long)(x))
#define gpufuse___float2int_rn(x) convert_int_sat_rte((float)(x))
#define gpufuse___float2int_rz(x) convert_int_sat_rtz((float)(x))
#define gpufuse___float2int_rd(x) convert_int_sat_rtn((float)(x))
#define gpufuse___float2int_ru(x) convert_int_sat_rtp((float)(x))
GPUFUSE_FN int gpufuse___ffs(int x) { return 32 - clz((uint)x & -(uint)x); }

#pragma each int uint float double
#define gpufuse_make_$02(a, b) (($02)(($0)(a), ($0)(b)))
#define gpufuse_make_$03(a, b, c) (($03)(($0)(a), ($0)(b), ($0)(c)))
#define gpufuse_make_$04(a, b, c, d) (($04)(($0)(a), ($0)(b), ($0)(c), ($0)(d)))

// `family` is atomic_ for 32 bits and atom_ for 64.
#define GPUFUSE_ATOMIC(name, call, P, T) \
  GPUFUSE_FN T name(volatile P T* p, T v) { return call(p, v); }
#define GPUFUSE_BASE_ATOMICS(family, P, T)               \
  GPUFUSE_ATOMIC(gpufuse_atomicAdd, family##add, P, T)   \
  GPUFUSE_ATOMIC(gpufuse_atomicSub, family##sub, P, T)   \
  GPUFUSE_ATOMIC(gpufuse_atomicExch, family##xchg, P, T) \
  GPUFUSE_FN T gpufuse_atomicCAS(volatile P T* p, T old, T v) { return family##cmpxchg(p, old, v); }
#define GPUFUSE_MORE_ATOMICS(family, P, T)             \
  GPUFUSE_ATOMIC(gpufuse_atomicMin, family##min, P, T) \
  GPUFUSE_ATOMIC(gpufuse_atomicMax, family##max, P, T) \
  GPUFUSE_ATOMIC(gpufuse_atomicAnd, family##and, P, T) \
  GPUFUSE_ATOMIC(gpufuse_atomicOr, family## or, P, T)  \
  GPUFUSE_ATOMIC(gpufuse_atomicXor, family## xor, P, T)

// Replaces `old` with `next`, for what OpenCL has no instruction. Bits is an integer of T's size.
#define GPUFUSE_UPDATE(name, P, T, Bits, next)                                                   \
  GPUFUSE_FN T name(volatile P T* p, T v) {                                                      \
    for (;;) {                                                                                   \
      const T old = *p;                                                                          \
      const Bits seen = gpufuse_atomicCAS((volatile P Bits*)p, as_##Bits(old), as_##Bits(next)); \
      if (seen == as_##Bits(old)) return old;                                                    \
    }                                                                                            \
  }

// clang-format off
#pragma each __global __local
GPUFUSE_BASE_ATOMICS(atomic_, $0, int) GPUFUSE_BASE_ATOMICS(atomic_, $0, uint)
GPUFUSE_MORE_ATOMICS(atomic_, $0, int) GPUFUSE_MORE_ATOMICS(atomic_, $0, uint)
GPUFUSE_UPDATE(gpufuse_atomicInc, $0, uint, uint, (old >= v ? 0 : old + 1))
GPUFUSE_UPDATE(gpufuse_atomicDec, $0, uint, uint, (old == 0 || old > v ? v : old - 1))
GPUFUSE_UPDATE(gpufuse_atomicAdd, $0, float, uint, old + v)
GPUFUSE_UPDATE(gpufuse_atomicExch, $0, float, uint, v)
#ifdef cl_khr_int64_base_atomics
GPUFUSE_BASE_ATOMICS(atom_, $0, long) GPUFUSE_BASE_ATOMICS(atom_, $0, ulong)
#if GPUFUSE_FP64
GPUFUSE_UPDATE(gpufuse_atomicAdd, $0, double, ulong, old + v)
#endif
#endif
#ifdef cl_khr_int64_extended_atomics
GPUFUSE_MORE_ATOMICS(atom_, $0, long) GPUFUSE_MORE_ATOMICS(atom_, $0, ulong)
#endif
    // clang-format on
