// Computes an expression into memory. A work-group takes a tile 2^lane_bits work-items high, and
// each work-item takes GF_UNROLL elements, down the rows (GF_DOWN) or across the columns.
// With GF_SCATTER the second root says where each value goes.

GF_KERNEL void store(GF_PARAMS, i64 rows, i64 cols, int lane_bits, u32 row_tiles,
                     GF_GLOBAL Value0* restrict out) {
  const u32 group = get_group_id(0);
  const int item = get_local_id(0);
#if GF_FLAT
  const int row_step = GF_GROUP;
  const int col_step = 0;
  const i64 row = (i64)group * (GF_GROUP * GF_UNROLL) + item;
  const i64 col = 0;
#else
  const int height = 1 << lane_bits;
  const int width = GF_GROUP >> lane_bits;
  const int row_step = GF_DOWN ? height : 0;
  const int col_step = GF_DOWN ? 0 : width;
  const i64 row =
      (i64)(group % row_tiles) * (height * (GF_DOWN ? GF_UNROLL : 1)) + (item & (height - 1));
  const i64 col =
      (i64)(group / row_tiles) * (width * (GF_DOWN ? 1 : GF_UNROLL)) + (item >> lane_bits);
#endif
  if (row >= rows || col >= cols) return;

  // The last element of a ragged tile stands in for those past it, so that no load is in a branch.
  Inputs inputs[GF_UNROLL];
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    const i64 r = row + k * row_step;
    const i64 c = col + k * col_step;
    inputs[k] = gf_fetch(GF_ARGS, !GF_DOWN || r < rows ? r : row, GF_DOWN || c < cols ? c : col);
  }
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    const i64 r = row + k * row_step;
    const i64 c = col + k * col_step;
    if (GF_DOWN ? r < rows : c < cols) {
      const Values values = gf_compute(GF_ARGS, inputs[k], r, c);
#if GF_SCATTER
      if (values.v1 >= 0) out[values.v1] = values.v0;
#else
      out[r + c * rows] = values.v0;
#endif
    }
  }
}
