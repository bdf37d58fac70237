// Reduces one axis of a matrix: down the rows (GF_DOWN) or across the columns. The first launch
// reads the expression; one with GF_MERGE reads the accumulators that the first left.
//
// make_reducer(), in src/algorithms/reduce/accumulator.h, defines these before this file:
//
//   Accumulator, acc_empty(), acc_merge(a, b)   one of the accumulators
//   GF_ACCUMULATE(acc, values, position)        adds an element's Values
//   Result, acc_finish(acc, count, out, stride) writes output j to out[j * stride]
//
// If GF_ACCUMULATE_QUICKLY(acc, terms, n) is defined too, it either adds n values of the first root
// at once, or returns 0.

#include "core/work-group.cl"

#if GF_MERGE
#define GF_SOURCE
#else
#define GF_SOURCE GF_PARAMS, i64 row_weight, i64 col_weight,
#endif

#define GF_BATCH _Pragma("unroll") for (int u = 0; u < GF_UNROLL; ++u)
#define GF_ROW(j) (GF_DOWN ? (j) : k)
#define GF_COL(j) (GF_DOWN ? k : (j))

#if !GF_MERGE && GF_PAIRS && GF_UNROLL >= 8
// Room for the generator's constants to stay in registers.
GF_KERNEL_FOR(3)
#else
GF_KERNEL
#endif
void reduce(GF_SOURCE i64 kept, i64 reduced, int lane_bits, i64 tiles, i64 span, i64 count,
            int finish, GF_GLOBAL Accumulator* partials, GF_GLOBAL Result* out) {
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
#if GF_MERGE
#pragma unroll 4
    for (i64 j = split * span + lane; j < end; j += lanes)
      acc = acc_merge(acc, partials[j * kept + k]);
#else
#if GF_NEIGHBOURS
    // A batch of adjacent elements needs one address, and random values 2i and 2i + 1 share most of
    // their work. The mask changes nothing, but shows the compiler that they are a pair.
#define GF_PLACE(u) ((j & -GF_UNROLL) + (u))
    const int apart = 1;
    i64 j = split * span + lane * GF_UNROLL;
#else
#define GF_PLACE(u) (j + (u)*lanes)
    const int apart = lanes;
    i64 j = split * span + lane;
#endif
#define GF_AT(u) GF_ROW(GF_PLACE(u)), GF_COL(GF_PLACE(u))
#define GF_POSITION_AT(u) (GF_ROW(GF_PLACE(u)) * row_weight + GF_COL(GF_PLACE(u)) * col_weight)
#define GF_ONE_BY_ONE                                                                 \
  _Pragma("unroll 1") for (int u = 0; u < GF_UNROLL && GF_PLACE(u) < end; ++u) {      \
    const Values values = gf_compute(GF_ARGS, gf_fetch(GF_ARGS, GF_AT(u)), GF_AT(u)); \
    GF_ACCUMULATE(acc, values, GF_POSITION_AT(u));                                    \
  }
#pragma unroll 1
    for (; j < end - (GF_UNROLL - 1) * apart; j += GF_UNROLL * lanes) {
      Inputs inputs[GF_UNROLL];
      Values batch[GF_UNROLL];
      int fast = 1;
      GF_BATCH inputs[u] = gf_fetch(GF_ARGS, GF_AT(u));
      GF_BATCH batch[u] = gf_fast_path(GF_ARGS, inputs[u], GF_AT(u), GF_HAS_FAST_PATH ? &fast : 0);
      if (GF_HAS_FAST_PATH && !fast) {
        GF_ONE_BY_ONE
        continue;
      }
#ifdef GF_ACCUMULATE_QUICKLY
      Value0 terms[GF_UNROLL];
      GF_BATCH terms[u] = batch[u].v0;
      if (GF_ACCUMULATE_QUICKLY(acc, terms, GF_UNROLL)) continue;
#endif
      GF_BATCH GF_ACCUMULATE(acc, batch[u], GF_POSITION_AT(u));
    }
#if GF_UNROLL > 1
    GF_ONE_BY_ONE
#endif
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
