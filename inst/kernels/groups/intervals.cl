// findInterval(): counts the sorted `breaks` that are at most each element, or with `left_open`
// below it. A work-item runs GF_UNROLL searches in step, so that their reads overlap.
//
// With GF_GUIDED the breaks' range is cut into `cells` equal cells, and guide[c] counts the breaks
// in those before c (Chen and Asau 1974). A search then covers only its own cell.
#include "accumulators/ordered.cl"

// Any result will do that never falls as x rises. The outermost breaks are often infinite.
GF_FN int cell_of(real x, const GF_GLOBAL Value0* breaks, int count, int cells) {
  const real first = breaks[1], scale = cells / (breaks[count - 2] - first);
  const real place = fmin(fmax((x - first) * scale, (real)0), (real)cells);
  return scale > 0 && scale < GF_INF ? min((int)place, cells - 1) : 0;
}

GF_KERNEL void make_guide(const GF_GLOBAL Value0* restrict breaks, int count, int cells,
                          GF_GLOBAL int* restrict guide) {
  const i64 cell = get_global_id(0);
  if (cell > cells) return;
  int low = 0;
  for (int end = count; low < end;) {
    const int middle = low + (end - low) / 2;
    if (cell_of(breaks[middle], breaks, count, cells) < cell) {
      low = middle + 1;
    } else {
      end = middle;
    }
  }
  guide[cell] = low;
}

GF_KERNEL void find_intervals(GF_PARAMS, i64 length, const GF_GLOBAL Value0* restrict breaks,
                              int count, int left_open, int outermost_closed, int all_inside,
                              int cells, const GF_GLOBAL int* restrict guide,
                              GF_GLOBAL int* restrict out) {
#define GF_PASSED(limit, x) (left_open ? (limit) < (x) : (limit) <= (x))
  const i64 first = get_group_id(0) * (i64)(GF_GROUP * GF_UNROLL) + get_local_id(0);
  Value0 x[GF_UNROLL];
  // The answer lies from `low` to `low + left`.
  int low[GF_UNROLL], left[GF_UNROLL];
  int most = 1;
#pragma unroll
  for (int k = 0; k < GF_UNROLL; ++k) {
    x[k] = GF_VALUES_AT(min(first + k * GF_GROUP, length - 1), 0).v0;
    const int cell = GF_GUIDED ? cell_of(x[k], breaks, count, cells) : 0;
    low[k] = GF_GUIDED ? min(guide[cell], count - 1) : 0;
    left[k] = GF_GUIDED ? max(guide[cell + 1] - low[k], 1) : count;
    most = max(most, left[k]);
  }
  for (; most > 1; most -= most / 2) {
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      const int step = (GF_GUIDED ? left[k] : most) / 2;
      low[k] += GF_PASSED(breaks[low[k] + step], x[k]) ? step : 0;
      left[k] -= step;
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
