// Reduces one axis of a matrix: down the rows (GF_DOWN) or across the columns. The first launch
// reads the expression; one with GF_MERGE reads the accumulators that the first left.
//
// A reducer defines these before this file:
//
//   Accumulator   a struct of at most 64 bytes
//   Result        the type of its outputs
//   Accumulator acc_empty(void)
//   GF_ACCUMULATE(acc, values, position)   a macro, since merging has no Values; `position` counts
//                                          from 0 among the elements that are reduced together
//   Accumulator acc_merge(Accumulator a, Accumulator b)   in no promised order of positions
//   void acc_finish(Accumulator a, i64 count, GF_GLOBAL Result* out, i64 stride)
//                                          writes output j to out[j * stride]

#if GF_MERGE
#define GF_SOURCE
#else
#define GF_SOURCE GF_PARAMS, i64 row_weight, i64 col_weight,
#endif

#define GF_ROW(j) (GF_DOWN ? (j) : k)
#define GF_COL(j) (GF_DOWN ? k : (j))

GF_KERNEL void reduce(GF_SOURCE i64 kept, i64 reduced, int lane_bits, i64 tiles, i64 span,
                      i64 count, int finish, GF_GLOBAL Accumulator* partials,
                      GF_GLOBAL Result* out) {
  GF_SHARED Accumulator shared[GF_GROUP];
  const int item = get_local_id(0);
  const int height = 1 << lane_bits;
  const int width = GF_GROUP >> lane_bits;
  const int lanes = GF_DOWN ? height : width;
  const int lane = GF_DOWN ? item & (height - 1) : item >> lane_bits;
  const u32 split = (u32)get_group_id(0) / (u32)tiles;
  const i64 tile = (u32)get_group_id(0) % (u32)tiles;
  const i64 k =
      GF_DOWN ? tile * width + (item >> lane_bits) : tile * height + (item & (height - 1));

  Accumulator acc = acc_empty();
  if (k < kept) {
    const i64 end = min(reduced, (split + 1) * span);
    i64 j = split * span + lane;
#if GF_MERGE
#pragma unroll 4
    for (; j < end; j += lanes) acc = acc_merge(acc, partials[j * kept + k]);
#else
#define GF_TAKE(inputs, j)                                                       \
  {                                                                              \
    const Values values = gf_compute(GF_ARGS, inputs, GF_ROW(j), GF_COL(j));     \
    GF_ACCUMULATE(acc, values, GF_ROW(j) * row_weight + GF_COL(j) * col_weight); \
  }
#if GF_NEIGHBOURS
    // With nothing to read, a work-item may take adjacent elements, and random values 2i and 2i + 1
    // share half their work. The mask changes nothing, but shows the compiler that they are a pair.
    for (; j - lane + GF_UNROLL * lanes <= end; j += GF_UNROLL * lanes) {
      const i64 first = (j + (GF_UNROLL - 1) * lane) & -GF_UNROLL;
#pragma unroll
      for (int u = 0; u < GF_UNROLL; ++u) {
        GF_TAKE(gf_fetch(GF_ARGS, GF_ROW(first | u), GF_COL(first | u)), first | u)
      }
    }
#elif GF_UNROLL > 1
    for (; j + (GF_UNROLL - 1) * lanes < end; j += GF_UNROLL * lanes) {
      Inputs inputs[GF_UNROLL];
#pragma unroll
      for (int u = 0; u < GF_UNROLL; ++u) {
        inputs[u] = gf_fetch(GF_ARGS, GF_ROW(j + u * lanes), GF_COL(j + u * lanes));
      }
#pragma unroll
      for (int u = 0; u < GF_UNROLL; ++u) GF_TAKE(inputs[u], j + u * lanes)
    }
#endif
#pragma unroll 1
    for (; j < end; j += lanes) GF_TAKE(gf_fetch(GF_ARGS, GF_ROW(j), GF_COL(j)), j)
#endif
  }

  shared[item] = acc;
  gf_barrier();
#if GF_CPU
  // A barrier in a loop is what takes CPU compilers longest.
  if (lane == 0) {
    for (int other = 1; other < lanes; ++other) {
      acc = acc_merge(acc, shared[item + other * (GF_DOWN ? 1 : height)]);
    }
  }
#else
  for (int apart = lanes / 2; apart > 0; apart /= 2) {
    if (lane < apart) {
      acc = acc_merge(acc, shared[item + apart * (GF_DOWN ? 1 : height)]);
      shared[item] = acc;
    }
    gf_barrier();
  }
#endif
  if (lane != 0 || k >= kept) return;
  if (finish) {
    acc_finish(acc, count, out + k, kept);
  } else {
    partials[split * kept + k] = acc;
  }
}
