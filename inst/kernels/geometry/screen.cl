// Euclidean distances in floats, which rule out most pairs so that few need doubles. Points are
// first centred and scaled by a power of two. A work-item compares GF_OWN points of its own with
// GF_TILE others, which the whole warp shares.
//
// Packed points come in blocks of `width`, each a matrix with a row for a point. NaN pads the last.

#define GF_OWN 4
#define GF_TILE 16
#define GF_LANES 32

#define GF_EACH_OWN _Pragma("unroll") for (int u = 0; u < GF_OWN; ++u)
#define GF_EACH_OTHER _Pragma("unroll") for (int v = 0; v < GF_TILE; ++v)

// The row that stands at a place, where `step` and `rows` have no common factor.
GF_FN i64 row_at(i64 place, i64 step, i64 rows) { return step == 1 ? place : place * step % rows; }

GF_KERNEL void pack(const GF_GLOBAL double* restrict x, i64 rows, int cols, i64 step,
                    const GF_GLOBAL double* restrict centre, double scale, int width, i64 places,
                    GF_GLOBAL float* restrict packed) {
  const i64 place = get_global_id(0);
  if (place >= places) return;
  const i64 row = row_at(min(place, rows - 1), step, rows);
  packed += place / width * width * cols + place % width;
  for (int c = 0; c < cols; ++c) {
    packed[(i64)c * width] = place < rows ? (float)((x[row + c * rows] - centre[c]) * scale) : NAN;
  }
}

// The first coordinates of the points from GF_OWN * item on.
GF_FN const GF_GLOBAL float4* own_points(const GF_GLOBAL float4* packed, i64 item, int cols) {
  return packed + item / GF_LANES * GF_LANES * cols + item % GF_LANES;
}

GF_FN void unpack(float4 from, float* to) {
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
  to[3] = from.w;
}

GF_FN void screen_tile(const GF_GLOBAL float4* restrict own,
                       const GF_GLOBAL float4* restrict others, i64 tile, int cols,
                       float squares[GF_OWN][GF_TILE]) {
  GF_EACH_OWN GF_EACH_OTHER squares[u][v] = 0;
  others += tile * cols * (GF_TILE / 4);
#pragma unroll 2
  for (int c = 0; c < cols; ++c, own += GF_LANES, others += GF_TILE / 4) {
    float a[GF_OWN], b[GF_TILE];
    unpack(*own, a);
#pragma unroll
    for (int v = 0; v < GF_TILE / 4; ++v) unpack(others[v], b + 4 * v);
    GF_EACH_OWN GF_EACH_OTHER squares[u][v] = fma(a[u] - b[v], a[u] - b[v], squares[u][v]);
  }
}

// The distances of the work-item's points from the centre.
GF_FN void own_norms(const GF_GLOBAL float4* own, int cols, float* norms) {
  GF_EACH_OWN norms[u] = 0;
  for (int c = 0; c < cols; ++c, own += GF_LANES) {
    float a[GF_OWN];
    unpack(*own, a);
    GF_EACH_OWN norms[u] = fma(a[u], a[u], norms[u]);
  }
  GF_EACH_OWN norms[u] = sqrt(norms[u]);
}

// Given the true or the screened distance from a point of this norm, a bound on the other. It is
// twice what rounding the coordinates, rounding the sum and underflow can add.
GF_FN float widened(float distance, float norm, int cols) {
  return distance * (1 + (cols + 16) * 0x1p-24f) + norm * 0x1p-22f + 0x1p-50f;
}

// With the bits that R's own loops give.
GF_FN double squared_distance(const GF_GLOBAL double* restrict a, i64 a_rows,
                              const GF_GLOBAL double* restrict b, i64 b_rows, int cols) {
  double sum = 0;
#pragma unroll 4
  for (int c = 0; c < cols; ++c) {
    const double gap = a[c * a_rows] - b[c * b_rows];
    sum += gap * gap;
  }
  return sum;
}
