// findInterval(): counts the sorted `breaks` that are at most each element, or with `left_open`
// below it. A work-item runs GF_UNROLL searches in step, so that their reads overlap.
#include "reducers/ordered.cl"

GF_KERNEL void find_intervals(GF_PARAMS, i64 length, const GF_GLOBAL Value0* restrict breaks,
                              int count, int left_open, int outermost_closed, int all_inside,
                              GF_GLOBAL int* restrict out) {
#define GF_PASSED(limit, x) (left_open ? (limit) < (x) : (limit) <= (x))
  const i64 first = get_group_id(0) * (i64)(GF_GROUP * GF_UNROLL) + get_local_id(0);
  Value0 x[GF_UNROLL];
  int low[GF_UNROLL];
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    x[k] = GF_VALUES_AT(min(first + k * GF_GROUP, length - 1), 0).v0;
    low[k] = 0;
  }
  // The answer lies from `low` to `low + left`.
  for (int left = count; left > 1; left -= left / 2) {
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      low[k] += GF_PASSED(breaks[low[k] + left / 2], x[k]) ? left / 2 : 0;
    }
  }
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    const Value0 nearest = breaks[low[k]];
    int found = low[k] + GF_PASSED(nearest, x[k]);
    if (all_inside || (outermost_closed && x[k] == nearest)) {
      found += (found == 0) - (found == count);
    }
    const i64 i = first + k * GF_GROUP;
    if (i < length) out[i] = GF_IS_MISSING(x[k]) ? GF_NA_INT : found;
  }
}
