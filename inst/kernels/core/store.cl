// Computes an expression into memory. A work-group takes a tile 2^lane_bits work-items high, and
// each work-item takes GF_UNROLL elements, down the rows (GF_DOWN) or across the columns.
// With GF_TURNS a flat work-group goes on to every `row_tiles`-th tile, and reads one ahead.
// With GF_SCATTER the second root says where each value goes.

#include "core/work-group.cl"

#if GF_TURNS && GF_HAS_FAST_PATH
// Room for constants to stay in registers.
GF_KERNEL_FOR(3)
#else
GF_KERNEL
#endif
void store(GF_PARAMS, i64 rows, i64 cols, int lane_bits, u32 row_tiles,
           GF_GLOBAL Value0* restrict out) {
  const u32 group = get_group_id(0);
  const int item = get_local_id(0);
#if GF_FLAT
  const int adjacent = GF_PAIRS && GF_UNROLL % 2 == 0 ? 2 : 1;
  i64 row = (i64)group * (GF_GROUP * GF_UNROLL) + item * adjacent;
  const i64 col = 0;
#define GF_ROW ((row + k / adjacent * adjacent * GF_GROUP) | k % adjacent)
#define GF_COL col
#else
  const int height = 1 << lane_bits;
  const int width = GF_GROUP >> lane_bits;
  const int row_step = GF_DOWN ? height : 0;
  const int col_step = GF_DOWN ? 0 : width;
  const i64 row =
      (i64)(group % row_tiles) * (height * (GF_DOWN ? GF_UNROLL : 1)) + (item & (height - 1));
  const i64 col =
      (i64)(group / row_tiles) * (width * (GF_DOWN ? 1 : GF_UNROLL)) + (item >> lane_bits);
#define GF_ROW (row + k * row_step)
#define GF_COL (col + k * col_step)
#endif
  if (row >= rows || col >= cols) return;

#define GF_INSIDE (GF_DOWN ? GF_ROW < rows : GF_COL < cols)
#if GF_SCATTER
#define GF_PUT(values) \
  if (values.v1 >= 0) out[values.v1] = values.v0
#else
#define GF_PUT(values) out[GF_ROW + GF_COL * rows] = values.v0
#endif

#define GF_BATCH _Pragma("unroll") for (int k = 0; k < GF_UNROLL; ++k)
  Inputs inputs[GF_UNROLL];
#if GF_HAS_FAST_PATH || GF_TURNS
  const i64 stride = (i64)row_tiles * (GF_GROUP * GF_UNROLL);
#if GF_HAS_FAST_PATH
  const int k = GF_UNROLL - 1;
  int whole = GF_INSIDE;
  if (whole) GF_BATCH inputs[k] = gf_fetch(GF_ARGS, GF_ROW, GF_COL);
#pragma unroll 1
  while (whole) {
    Inputs current[GF_UNROLL];
    Values values[GF_UNROLL];
    int fast = 1;
    GF_BATCH current[k] = inputs[k];
#if GF_TURNS
    whole = GF_ROW + stride < rows;
    if (whole) GF_BATCH inputs[k] = gf_fetch(GF_ARGS, GF_ROW + stride, GF_COL);
#endif
    GF_BATCH values[k] = gf_fast_path(GF_ARGS, current[k], GF_ROW, GF_COL, &fast);
    if (!fast) break;
    GF_BATCH GF_PUT(values[k]);
#if GF_TURNS
    row += stride;
#else
    return;
#endif
  }
#endif
  // What is left after a rare case, or at a ragged end.
#if GF_TURNS
  for (; row < rows; row += stride)
#endif
  {
#pragma unroll 1
    for (int k = 0; k < GF_UNROLL && GF_INSIDE; ++k) {
      const Values values = GF_VALUES_AT(GF_ROW, GF_COL);
      GF_PUT(values);
    }
  }
#else
  // The first element of a ragged tile stands in for those past it, so that no load is in a branch.
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    inputs[k] = gf_fetch(GF_ARGS, !GF_DOWN || GF_INSIDE ? GF_ROW : row,
                         GF_DOWN || GF_INSIDE ? GF_COL : col);
  }
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    if (GF_INSIDE) {
      const Values values = gf_compute(GF_ARGS, inputs[k], GF_ROW, GF_COL);
      GF_PUT(values);
    }
  }
#endif
}
