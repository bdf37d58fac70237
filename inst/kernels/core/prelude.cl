// The dialect of every kernel: OpenCL C 1.2, mapped here to CUDA.
//
// The kernel cache defines GF_FP64 (0 or 1), GF_CPU (0 or 1) and GF_GROUP (work-items in a
// work-group) before this file, and the macros of src/backend/capabilities.cpp. Multiply-add
// contraction is off: write fma() where one is wanted.

#ifdef __CUDACC__

typedef long long i64;
typedef unsigned long long u64;
typedef unsigned int u32;

#define GF_KERNEL_OF(size) extern "C" __global__ __launch_bounds__(size)
#define GF_FN static __device__ __forceinline__
#define GF_CALLED_FN static __device__ __noinline__
#define GF_TABLE static __constant__ const
#define GF_GLOBAL
#define GF_CONSTANT const
#define GF_SHARED __shared__
#define GF_LOCAL
#define restrict __restrict__

#define GF_AXIS(v, axis) ((axis) == 0 ? (v).x : (axis) == 1 ? (v).y : (v).z)
#define get_local_id(axis) GF_AXIS(threadIdx, axis)
#define get_local_size(axis) GF_AXIS(blockDim, axis)
// A long launch comes in slices of axis 0, and its work-groups see their places in the whole. These
// are the slice's first group and the number of all; both are 0 in a launch that is not sliced.
__constant__ u32 gf_slice[2];
#define get_group_id(axis) (GF_AXIS(blockIdx, axis) + ((axis) == 0 ? gf_slice[0] : 0))
#define get_num_groups(axis) ((axis) == 0 && gf_slice[1] ? gf_slice[1] : GF_AXIS(gridDim, axis))
#define get_global_id(axis) ((i64)get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) ((i64)get_num_groups(axis) * get_local_size(axis))
#define gf_barrier() __syncthreads()
#define gf_global_barrier() __syncthreads()

#define atomic_add atomicAdd
#define atomic_or atomicOr
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_cmpxchg atomicCAS

#define gf_double_bits(x) ((u64)__double_as_longlong(x))
#define gf_bits_double(x) __longlong_as_double((i64)(x))
#define gf_float_bits(x) __float_as_uint(x)
#define gf_bits_float(x) __uint_as_float(x)
#define gf_mul_hi32(a, b) __umulhi(a, b)
#define gf_mul_hi64(a, b) __umul64hi(a, b)

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)

#else

#pragma OPENCL FP_CONTRACT OFF
#if GF_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef long i64;
typedef ulong u64;
typedef uint u32;

#define GF_KERNEL_OF(size) __kernel __attribute__((reqd_work_group_size(size, 1, 1)))
#define GF_FN static inline
#define GF_CALLED_FN static __attribute__((noinline))
#define GF_TABLE __constant
#define GF_GLOBAL __global
#define GF_CONSTANT __constant
#define GF_SHARED __local
#define GF_LOCAL __local

// The two numbers of a slice come as the offsets of axes 1 and 2.
#define GF_FIRST_GROUP(axis) ((axis) == 0 ? get_global_offset(1) : 0)
#define get_group_id(axis) (get_group_id(axis) + GF_FIRST_GROUP(axis))
#define get_num_groups(axis) \
  ((axis) == 0 && get_global_offset(2) ? get_global_offset(2) : get_num_groups(axis))
#define get_global_id(axis) (get_global_id(axis) + GF_FIRST_GROUP(axis) * get_local_size(axis))
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))

#define gf_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define gf_global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define gf_double_bits(x) as_ulong(x)
#define gf_bits_double(x) as_double((u64)(x))
#define gf_float_bits(x) as_uint(x)
#define gf_bits_float(x) as_float((u32)(x))
#define gf_mul_hi32(a, b) mul_hi((u32)(a), (u32)(b))
#define gf_mul_hi64(a, b) mul_hi((u64)(a), (u64)(b))

#include "math/nan-guards.cl"

#endif

#define GF_KERNEL GF_KERNEL_OF(GF_GROUP)

#define GF_INT_MAX 2147483647
#define GF_NA_INT (-GF_INT_MAX - 1)

#include "core/real.cl"

// Bits of the `flags` variable; each becomes an R warning. Keep in step with R/core-warnings.R.
#define GF_WARN_NAN 1
#define GF_WARN_INTEGER_OVERFLOW 2
#define GF_WARN_INTEGER_RANGE 4
#define GF_WARN_NON_INTEGER 8
#define GF_WARN_NA 16
#define GF_WARN_RECYCLING 32
#define GF_WARN_CUMSUM_OVERFLOW 64
#define GF_WARN_COMPLEX_EXP 128
#define GF_WARN_ROUNDED_K 256
#define GF_WARN_NON_INTEGER_SIZE 512
