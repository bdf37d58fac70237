// Solves t x = b in place of b by forward substitution, a column to a work-item. t is lower
// triangular, of order n <= GF_ORDER; negative steps make an upper triangle so.

#if GF_CPU
#define GF_UNROLLED
#else
#define GF_UNROLLED _Pragma("unroll")
#endif

GF_KERNEL void substitute(int n, i64 cols, int unit, const GF_GLOBAL number* t, i64 t_offset,
                          i64 t_down, i64 t_across, GF_GLOBAL number* b, i64 b_offset, i64 b_down,
                          i64 b_across) {
  GF_SHARED number triangle[GF_ORDER][GF_ORDER];
  for (int e = get_local_id(0); e < GF_ORDER * GF_ORDER; e += GF_GROUP) {
    const int i = e % GF_ORDER;
    const int j = e / GF_ORDER;
    triangle[j][i] = i < n && j <= i - unit ? t[t_offset + i * t_down + j * t_across] : i == j;
  }
  gf_barrier();
  const i64 col = get_global_id(0);
  if (col >= cols) return;
  b += b_offset + col * b_across;

  number x[GF_ORDER];
  GF_UNROLLED for (int i = 0; i < GF_ORDER; ++i) x[i] = i < n ? b[i * b_down] : 0;
  GF_UNROLLED for (int j = 0; j < GF_ORDER; ++j) {
    if (j < n) {
      x[j] /= triangle[j][j];
      b[j * b_down] = x[j];
      GF_UNROLLED for (int i = j + 1; i < GF_ORDER; ++i) x[i] = fma(-triangle[j][i], x[j], x[i]);
    }
  }
}
