// Swaps row first + i of a square matrix with row first + swaps[i], for each i in turn.

GF_KERNEL void swap_rows(GF_GLOBAL number* a, i64 n, i64 first, const GF_GLOBAL i64* swaps,
                         i64 count) {
  const i64 col = get_global_id(0);
  if (col >= n) return;
  a += first + col * n;
  for (i64 i = 0; i < count; ++i) {
    const number held = a[i];
    a[i] = a[swaps[i]];
    a[swaps[i]] = held;
  }
}
