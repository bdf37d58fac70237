// Exchanges among the 32 items of a warp, where GF_WARPS is 1. They are written in PTX, which both
// CUDA and NVIDIA's OpenCL take. All 32 items must make each call.

#if (defined(__CUDACC__) || defined(__NV_CL_C_VERSION)) && GF_GROUP >= 32
#define GF_WARPS 1

GF_FN u32 gf_shuffle(u32 value, int lane) {
  u32 result;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(value), "r"(lane));
  return result;
}

GF_FN u32 gf_shuffle_up(u32 value, int apart) {
  u32 result;
  asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(result) : "r"(value), "r"(apart));
  return result;
}

// A bit for each lane whose `test` is not 0.
GF_FN u32 gf_ballot(u32 test) {
  u32 lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(lanes)
               : "r"(test));
  return lanes;
}

// Orders the warp's accesses to local memory.
GF_FN void gf_warp_barrier(void) { asm volatile("bar.warp.sync -1;" : : : "memory"); }

#else
#define GF_WARPS 0
#endif
