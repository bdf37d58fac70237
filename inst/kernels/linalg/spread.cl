// Carries a tournament's result to the rest of the matrix a. The panel starts at (first, first),
// and is narrower than GF_ORDER only if it is square.
#include "linalg/substitute.cl"

#define GF_ITEMS 64
#define GF_TILE 16

// The first `below` work-groups finish the panel's rows under its top square. The others take
// GF_TILE columns each and move their rows: first `after` columns to the right of the panel, then
// `before` columns from `start` on. In the first `solved` they also find the upper factor's rows.
GF_KERNEL_OF(GF_ITEMS)
void spread(GF_GLOBAL number* a, i64 rows, i64 first, int width, int below, int after, int solved,
            int start, int before, const GF_GLOBAL int* restrict moves) {
  GF_SHARED Triangle triangle;
  GF_SHARED number tile[GF_TILE][GF_ORDER + 1];
  GF_SHARED number leaving[GF_TILE][GF_ORDER];
  const int item = get_local_id(0);
  const int in_panel = (int)get_group_id(0) < below;
  const int left = ((int)get_group_id(0) - below) * GF_TILE;
  const int i = item % GF_ORDER;
  const i64 row = width + get_global_id(0);
  a += first;
  GF_GLOBAL number* panel = a + first * rows;

#define GF_TILE_COLUMNS(body)                                               \
  GF_UNROLLED for (int u = 0; u < GF_TILE * GF_ORDER / GF_ITEMS; ++u) {     \
    const int c = item / GF_ORDER + u * (GF_ITEMS / GF_ORDER);              \
    const int at = min(left + c, after + before - 1);                       \
    const u32 col = at + (at < after ? (int)first + width : start - after); \
    GF_GLOBAL number* column = a + (u64)col * (u32)rows;                    \
    const int exists = i < width && at == left + c;                         \
    body;                                                                   \
  }
  const int chosen = moves[2 * (first + min(i, width - 1))];
  const int displaced = moves[2 * (first + min(i, width - 1)) + 1];
  number x[GF_ORDER];
  if (in_panel) {
    const GF_GLOBAL number* from = panel + min(row, rows - first - 1);
    GF_UNROLLED for (int c = 0; c < GF_ORDER; ++c) x[c] = from[c * rows];
  }
  if (left < solved) {
    load_triangle(&triangle, GF_ITEMS, width, !in_panel, panel, in_panel ? rows : 1,
                  in_panel ? 1 : rows);
  }
  if (!in_panel) GF_TILE_COLUMNS((tile[c][i] = column[chosen], leaving[c][i] = column[displaced]))
  gf_global_barrier();

  const int solves_column = !in_panel && item < GF_TILE && left + item < solved;
  if (!in_panel && chosen >= width) GF_TILE_COLUMNS(if (exists) column[chosen] = leaving[c][i])
  if (solves_column) GF_UNROLLED for (int c = 0; c < GF_ORDER; ++c) x[c] = tile[item][c];
  if (in_panel || solves_column) substitute_in(x, width, &triangle);
  if (solves_column) GF_UNROLLED for (int c = 0; c < GF_ORDER; ++c) tile[item][c] = x[c];
  gf_barrier();

  if (!in_panel) {
    GF_TILE_COLUMNS(if (exists) column[i] = tile[c][i])
  } else if (row < rows - first) {
    GF_UNROLLED for (int c = 0; c < GF_ORDER; ++c) panel[row + c * rows] = x[c];
  }
}
