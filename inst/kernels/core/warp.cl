// Exchanges among the 32 items of a warp, where GF_WARPS is 1. They are written in PTX, which both
// CUDA and NVIDIA's OpenCL take. All 32 items must make each call.

#if GF_WARP_EXCHANGES && GF_GROUP >= 32
#define GF_WARPS 1

GF_FN u32 gf_shuffle_up(u32 value, int apart) {
  u32 result;
  asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(result) : "r"(value), "r"(apart));
  return result;
}

#else
#define GF_WARPS 0
#endif
