// c = a b, where the expression a is tall and b has n <= GF_WIDTH columns. A work-item takes a row,
// so a is read once and in order, and b comes from the cache.

GF_KERNEL void skinny(GF_PARAMS, i64 m, i64 k, int n, const GF_GLOBAL number* restrict b,
                      i64 b_offset, i64 b_stride, GF_GLOBAL number* restrict c) {
  const i64 row = get_global_id(0);
  if (row >= m) return;
  b += b_offset;
  number sums[GF_WIDTH];
#pragma unroll
  for (int j = 0; j < GF_WIDTH; ++j) sums[j] = 0;

#define GF_TAKE(inputs, term)                                              \
  {                                                                        \
    const number value = gf_compute(GF_ARGS, inputs, row, term).v0;        \
    _Pragma("unroll") for (int j = 0; j < GF_WIDTH; ++j) {                 \
      sums[j] = fma(value, b[min(j, n - 1) * b_stride + (term)], sums[j]); \
    }                                                                      \
  }
  i64 term = 0;
#if GF_UNROLL > 1
#pragma unroll 1
  for (; term + GF_UNROLL <= k; term += GF_UNROLL) {
    Inputs inputs[GF_UNROLL];
#pragma unroll
    for (int u = 0; u < GF_UNROLL; ++u) inputs[u] = gf_fetch(GF_ARGS, row, term + u);
#pragma unroll
    for (int u = 0; u < GF_UNROLL; ++u) GF_TAKE(inputs[u], term + u)
  }
#endif
#pragma unroll 1
  for (; term < k; ++term) GF_TAKE(gf_fetch(GF_ARGS, row, term), term)

#pragma unroll
  for (int j = 0; j < GF_WIDTH; ++j) {
    if (j < n) c[row + j * m] = sums[j];
  }
}
