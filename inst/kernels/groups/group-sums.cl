// Sums of each column by group, in an order that depends only on the shapes. The expression is the
// matrix, which GF_TERM converts to `real`. Groups count from 1.

// For at most GF_SLOTS / GF_ITEMS groups. A work-group takes `span` rows of one column, and each of
// its work-items has a sum for every group. `partials` is groups x cols x work-groups per column.
GF_KERNEL_OF(GF_ITEMS)
void sum_few(GF_PARAMS, const GF_GLOBAL int* restrict group_of, int groups, i64 rows, u32 cols,
             i64 span, GF_GLOBAL real* restrict partials) {
  GF_SHARED real sums[GF_SLOTS];
  const int item = get_local_id(0);
  // Columns vary fastest, so that work-groups which run together share `group_of` in the cache.
  const i64 col = (u32)get_group_id(0) % cols;
  const i64 start = (u32)get_group_id(0) / cols * span;
  const i64 end = min(rows, start + span);
  for (int g = 0; g < groups; ++g) sums[g * GF_ITEMS + item] = 0;

  for (i64 first = start + item; first < end; first += GF_ITEMS * GF_UNROLL) {
    Inputs inputs[GF_UNROLL];
    int group[GF_UNROLL];
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      const i64 row = min(first + k * GF_ITEMS, end - 1);
      inputs[k] = gf_fetch(GF_ARGS, row, col);
      group[k] = group_of[row];
    }
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      const i64 row = first + k * GF_ITEMS;
      if (row < end) {
        const Value0 x = gf_compute(GF_ARGS, inputs[k], row, col).v0;
        sums[(group[k] - 1) * GF_ITEMS + item] += GF_TERM(x);
      }
    }
  }

  gf_barrier();
  if (item >= groups) return;
  // A tree, so that a sum does not depend on its group's number. Starting at its own place keeps
  // each work-item in a bank of its own.
  GF_LOCAL real* own = sums + item * GF_ITEMS;
  for (int apart = GF_ITEMS / 2; apart > 0; apart /= 2) {
    for (int i = item; i < item + apart; ++i)
      own[i & (apart - 1)] += own[apart + (i & (apart - 1))];
  }
  partials[get_group_id(0) * (i64)groups + item] = own[0];
}
