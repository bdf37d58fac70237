// Solves t x = b for a lower triangular t of order n <= GF_ORDER. Negative steps make an upper
// triangle a lower one. x may be b.
#include "linalg/substitute.cl"

GF_KERNEL void solve(int n, i64 cols, int unit, const GF_GLOBAL number* t, i64 t_offset, i64 t_down,
                     i64 t_across, const GF_GLOBAL number* b, i64 b_offset, i64 b_down,
                     i64 b_across, GF_GLOBAL number* x, i64 x_offset, i64 x_down, i64 x_across) {
  GF_SHARED Triangle triangle;
  load_triangle(&triangle, GF_GROUP, n, unit, t + t_offset, t_down, t_across);
  gf_barrier();
  const i64 col = get_global_id(0);
  if (col >= cols) return;
  b += b_offset + col * b_across;
  x += x_offset + col * x_across;

  number own[GF_ORDER];
  GF_UNROLLED for (int i = 0; i < GF_ORDER; ++i) own[i] = i < n ? b[i * b_down] : 0;
  substitute_in(own, n, &triangle);
  GF_UNROLLED for (int i = 0; i < GF_ORDER; ++i) {
    if (i < n) x[i * x_down] = own[i];
  }
}
