// Sums of each column by group, in an order that depends only on the shapes. The expression is the
// matrix, which GF_TERM converts to `real`. Groups count from 1.

#if GF_ITEMS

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
  real total = 0;
  // Starting at its own place keeps each work-item in a bank of its own.
  for (int i = 0; i < GF_ITEMS; ++i) total += sums[item * GF_ITEMS + (item + i) % GF_ITEMS];
  partials[get_group_id(0) * (i64)groups + item] = total;
}

#else

// For any number of groups. The terms come sorted by group, and a work-item takes GF_CHUNK of them
// in one column. Runs that end inside its chunk at both ends are complete. The first and the last
// run go on as two terms of the next level, unless there is only one chunk.
//
// With GF_FIRST the terms are the rows in `order`; otherwise they are the last level's.
#if GF_FIRST
#define GF_SOURCE GF_PARAMS, const GF_GLOBAL int* restrict order
#define GF_TERM_AT(i) term_of(GF_VALUES_AT(order[i], col).v0)
GF_FN real term_of(Value0 x) { return GF_TERM(x); }
#else
#define GF_SOURCE const GF_GLOBAL real* restrict terms
#define GF_TERM_AT(i) terms[(i) + col * length]
#endif

GF_KERNEL void sum_runs(GF_SOURCE, const GF_GLOBAL int* restrict group_of, i64 length, i64 chunks,
                        i64 cols, i64 groups, GF_GLOBAL int* restrict next_group_of,
                        GF_GLOBAL real* restrict next_terms, GF_GLOBAL real* restrict out) {
  const i64 chunk = get_global_id(0) % chunks;
  const i64 col = get_global_id(0) / chunks;
  if (col >= cols) return;
  const i64 start = chunk * GF_CHUNK;
  const i64 end = min(length, start + GF_CHUNK);
  const int first_group = group_of[start];
  int current = first_group;
  real head = 0;
  real sum = 0;

  for (i64 first = start; first < end; first += GF_UNROLL) {
    real term[GF_UNROLL];
    int group[GF_UNROLL];
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      const i64 i = min(first + k, end - 1);
      term[k] = GF_TERM_AT(i);
      group[k] = group_of[i];
    }
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      if (group[k] != current) {
        if (current == first_group && chunks > 1) {
          head = sum;
        } else {
          out[current - 1 + col * groups] = sum;
        }
        current = group[k];
        sum = 0;
      }
      if (first + k < end) sum += term[k];
    }
  }

  if (chunks == 1) {
    out[current - 1 + col * groups] = sum;
    return;
  }
  next_terms[2 * (chunk + col * chunks)] = head;
  next_terms[2 * (chunk + col * chunks) + 1] = sum;
  if (col == 0) {
    next_group_of[2 * chunk] = first_group;
    next_group_of[2 * chunk + 1] = current;
  }
}

#endif
