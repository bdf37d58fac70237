// Work that the items of a work-group do together. Every item must make each call.
#include "core/warp.cl"

#ifdef __CUDACC__
// A kernel with few enough registers for `groups` work-groups to share a compute unit.
#define GF_KERNEL_FOR(groups) extern "C" __global__ __launch_bounds__(GF_GROUP, groups)
#define popcount(x) __popc(x)
#define gf_leading_zeros64(x) __clzll(x)
#else
#define GF_KERNEL_FOR(groups) GF_KERNEL
#define gf_leading_zeros64(x) ((int)clz((u64)(x)))
#endif

GF_FN int lowest_bit(u32 bits) { return popcount(~bits & (bits - 1)); }

// A return of the whole work-group that only saves time. PoCL miscompiles barriers behind one.
#if GF_CPU || defined(POCL_DEVICE_ADDRESS_BITS)
#define GF_LEAVE_IF(test)
#else
#define GF_LEAVE_IF(test) \
  if (test) return
#endif

// Items in a row of the work-group, where one item walks along each row.
#define GF_RAKE (GF_GROUP < 16 ? GF_GROUP : 16)

// The sum of `value` over the earlier items. `scratch` has a word for each item, and is free again
// after the next barrier.
GF_FN u32 group_offset(u32 value, GF_LOCAL u32* scratch) {
  const int item = get_local_id(0);
#if GF_WARPS
  u32 sum = value;
#pragma unroll
  for (int apart = 1; apart < 32; apart *= 2) {
    const u32 earlier = gf_shuffle_up(sum, apart);
    if ((item & 31) >= apart) sum += earlier;
  }
  if ((item & 31) == 31) scratch[item / 32] = sum;
  gf_barrier();
#pragma unroll
  for (int warp = 0; warp < GF_GROUP / 32 - 1; ++warp) sum += warp < item / 32 ? scratch[warp] : 0;
#else
  scratch[item] = value;
  gf_barrier();
  if (item % GF_RAKE == 0) {
    for (int k = 1; k < GF_RAKE; ++k) scratch[item + k] += scratch[item + k - 1];
  }
  gf_barrier();
  u32 sum = scratch[item];
  for (int end = GF_RAKE; end <= item; end += GF_RAKE) sum += scratch[end - 1];
#endif
  return sum - value;
}
