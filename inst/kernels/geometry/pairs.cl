// Accumulates over every pair of a vector of x and a vector of y. The vectors are the columns of
// their matrices (GF_COLUMNS) or the rows. A work-group takes a tile of pairs, and stages
// GF_DEPTH elements of its vectors at a time; a work-item takes GF_EACH_X by GF_EACH_Y pairs.
// Elements are added in order, within splits of `span` elements.
//
// A measure defines these before this file:
//
//   Pair, pair_empty()          its accumulator
//   GF_MEASURE_PARAMS           its own parameters, which the macros below may use
//   GF_ADD(pair, a, b)          gives the accumulator after one more element of each vector
//   GF_EMIT(pair, i, j, split)  takes the result; with `lower`, some with i < j come too

#define GF_TILE_X (GF_SIDE * GF_EACH_X)
#define GF_TILE_Y (GF_SIDE * GF_EACH_Y)

// Past the matrix's edge its last element stands in, so that no load is in a branch. The padding
// keeps neighbouring work-items in different banks.
#define GF_STAGE(staged, matrix, tile, first, count)                                           \
  _Pragma("unroll") for (int step = 0; step < tile * GF_DEPTH / (GF_SIDE * GF_SIDE); ++step) { \
    const int e = item + step * (GF_SIDE * GF_SIDE);                                           \
    const int v = GF_COLUMNS ? e / GF_DEPTH : e % tile;                                        \
    const int k = GF_COLUMNS ? e % GF_DEPTH : e / tile;                                        \
    const i64 vector = min(first + v, count - 1);                                              \
    const i64 at = start + min(k, depth - 1);                                                  \
    staged[k][v] = matrix[GF_COLUMNS ? vector * length + at : at * count + vector];            \
  }

GF_KERNEL_OF(GF_SIDE* GF_SIDE)
void pairs(const GF_GLOBAL GF_ELEMENT* restrict x, const GF_GLOBAL GF_ELEMENT* restrict y,
           i64 x_count, i64 y_count, i64 length, i64 span, u32 x_tiles, u32 y_tiles, int lower,
           GF_MEASURE_PARAMS) {
  GF_SHARED GF_ELEMENT staged_x[GF_DEPTH][GF_TILE_X + GF_COLUMNS];
  GF_SHARED GF_ELEMENT staged_y[GF_DEPTH][GF_TILE_Y + GF_COLUMNS];
  const u32 group = get_group_id(0);
  const i64 first_x = (i64)(group % x_tiles) * GF_TILE_X;
  const i64 first_y = (i64)(group / x_tiles % y_tiles) * GF_TILE_Y;
  const i64 split = group / x_tiles / y_tiles;
  if (lower && first_x + GF_TILE_X <= first_y) return;
  const int item = get_local_id(0);
  const int lane_x = item % GF_SIDE;
  const int lane_y = item / GF_SIDE;

  Pair sums[GF_EACH_Y][GF_EACH_X];
#pragma unroll
  for (int v = 0; v < GF_EACH_Y; ++v) {
#pragma unroll
    for (int u = 0; u < GF_EACH_X; ++u) sums[v][u] = pair_empty();
  }

  const i64 end = min(length, (split + 1) * span);
  for (i64 start = split * span; start < end; start += GF_DEPTH) {
    const int depth = (int)min((i64)GF_DEPTH, end - start);
    GF_STAGE(staged_x, x, GF_TILE_X, first_x, x_count)
    GF_STAGE(staged_y, y, GF_TILE_Y, first_y, y_count)
    gf_barrier();
#if !GF_CPU
#pragma unroll 4
#endif
    for (int k = 0; k < depth; ++k) {
#pragma unroll
      for (int v = 0; v < GF_EACH_Y; ++v) {
#pragma unroll
        for (int u = 0; u < GF_EACH_X; ++u) {
          sums[v][u] = GF_ADD(sums[v][u], staged_x[k][lane_x + u * GF_SIDE],
                              staged_y[k][lane_y + v * GF_SIDE]);
        }
      }
    }
    gf_barrier();
  }

#pragma unroll
  for (int v = 0; v < GF_EACH_Y; ++v) {
#pragma unroll
    for (int u = 0; u < GF_EACH_X; ++u) {
      const i64 i = first_x + lane_x + u * GF_SIDE;
      const i64 j = first_y + lane_y + v * GF_SIDE;
      if (i < x_count && j < y_count) GF_EMIT(sums[v][u], i, j, split);
    }
  }
}
