// Who makes a call: one work-item, or with GF_TEAM a whole work-group, or with GF_SPANS several.
// Each work-item of a call is a lane. See team.cl for how they work together.
#include "translate/translated.cl"

#ifndef GF_SPANS
#define GF_SPANS 0
#endif

#if GF_SPANS
#define GF_LANE (gf_part.number * GF_GROUP + (int)get_local_id(0))
#define GF_LANES (gf_part.count * GF_GROUP)
#elif GF_TEAM
#define GF_LANE ((int)get_local_id(0))
#define GF_LANES GF_GROUP
#else
#define GF_LANE 0
#define GF_LANES 1
#endif

#if GF_TEAM
#define GF_TEAM_BARRIER gf_global_barrier()
#else
#define GF_TEAM_BARRIER
#endif

// Each turn stands for `batch` elements, which are GF_LANES apart.
#define GF_SHARED_LOOP(i, length, batch) \
  for (i = GF_LANE; (u32)i < (u32)(length); i = (int)((u32)i + (batch)*GF_LANES))
#define GF_IN_BATCH(i, k) ((u32)(i) + (k)*GF_LANES)

// A GPU runs a work-item's instructions in order, so its reads overlap only in a batch, and it
// keeps an array in registers only if the loops over it are unrolled. A CPU needs neither.
#if GF_CPU
#define GF_BATCH 1
#define GF_UNROLL
#else
#define GF_BATCH 4
#define GF_UNROLL _Pragma("unroll")
#endif

// PoCL crashes on a function that uses local memory and is not inlined.
#ifdef __CUDACC__
#define GF_TEAM_FN GF_FN
#else
#define GF_TEAM_FN GF_FN __attribute__((always_inline))
#endif
