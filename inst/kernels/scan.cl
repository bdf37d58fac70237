// Running results down each column. A tile is a part of one long column, or several short columns.
// Long columns take three launches: scan_tiles for each tile's total, scan_totals, and scan_tiles
// again. No work-group waits for another, and the order of operations depends only on the shape.
//
// A scanner defines these before this file:
//
//   State
//   State state_empty(void)
//   State state_add(State a, Value0 x)
//   State state_merge(State a, State b)       a's elements come first
//   Value0 state_result(State a, int* flags)
//   Value0 state_ceiling(State a)             with GF_CAPPED: what no earlier result may exceed
//
// The end of a stretch is reached twice: element by element, and by merging the stretch's total.
// The two round differently, so results are capped by the second, from which the next stretch
// starts.
#include "group.cl"

#define GF_TILE (GF_GROUP * GF_ITEMS)
#define GF_ROWS (GF_GROUP / GF_RAKE)
// Padded, so that the items that walk the rows use different banks.
#define GF_SLOT(item) ((item) + (item) / GF_RAKE)

// `head` is the place in the tile where the last column began, or -1.
typedef struct {
  State state;
  int head;
} Run;

GF_FN Run run_of(State state, int head) {
  Run run;
  run.state = state;
  run.head = head;
  return run;
}

GF_FN Run run_merge(Run a, Run b) {
  return b.head >= 0 ? b : run_of(state_merge(a.state, b.state), a.head);
}

GF_FN State capped(State a, State later) {
#if GF_CAPPED
  int flags = 0;
  if (state_result(a, &flags) > state_ceiling(later)) return later;
#endif
  return a;
}

GF_FN void total_rows(Run own, GF_LOCAL Run* runs, GF_LOCAL Run* rows) {
  const int item = get_local_id(0);
  runs[GF_SLOT(item)] = own;
  gf_barrier();
  if (item < GF_ROWS) {
    GF_LOCAL Run* row = runs + GF_SLOT(item * GF_RAKE);
    Run run = row[0];
    for (int k = 1; k < GF_RAKE; ++k) run = run_merge(run, row[k]);
    rows[item] = run;
  }
  gf_barrier();
}

GF_FN Run fold(Run run, GF_LOCAL Run* runs, int count) {
  for (int k = 0; k < count; ++k) run = run_merge(run, runs[k]);
  return run;
}

// After total_rows(), gives the state before the item's elements, and in `end` that after them.
GF_FN State start_of_item(State carry, GF_LOCAL Run* runs, GF_LOCAL Run* rows, Run* end) {
  const int item = get_local_id(0);
  GF_LOCAL Run* ends = rows + GF_ROWS;
  if (item < GF_ROWS) {
    GF_LOCAL Run* row = runs + GF_SLOT(item * GF_RAKE);
    Run run = fold(run_of(carry, -1), rows, item);
    ends[item] = run_merge(run, rows[item]);
    for (int k = 0; k < GF_RAKE; ++k) {
      const Run next = run_merge(run, row[k]);
      row[k] = run;
      run = next;
    }
    row[GF_RAKE] = run;
  }
  gf_barrier();
  *end = runs[GF_SLOT(item) + 1];
  const Run row_end = ends[item / GF_RAKE];
  if (row_end.head == end->head) end->state = capped(end->state, row_end.state);
  return runs[GF_SLOT(item)].state;
}

// A column has `tiles` tiles of `span` elements; with one, a tile has span / rows columns.
// Without `finish`, only the tiles' totals are written.
GF_KERNEL void scan_tiles(GF_PARAMS, i64 length, i64 column, u32 tiles, int span, int finish,
                          GF_GLOBAL State* totals, GF_GLOBAL Value0* restrict out) {
  GF_SHARED Value0 tile[GF_TILE];
  GF_SHARED Run runs[GF_GROUP + GF_ROWS];
  GF_SHARED Run rows[2 * GF_ROWS];
  const int item = get_local_id(0);
  // The first launch runs backwards, so that the second starts on what is still in the cache.
  const u32 group = finish ? get_group_id(0) : get_num_groups(0) - 1 - get_group_id(0);
  const u32 part = group % tiles;
  const i64 first = tiles == 1 ? (i64)group * span : group / tiles * column + (i64)part * span;
  const int count = (int)min((i64)span, tiles == 1 ? length - first : column - (i64)part * span);
  GF_READ_TILE(first, count, GF_ITEMS, tile[at] = values.v0;)
  gf_barrier();

  // GF_ITEMS is odd, so neighbouring items use different banks.
  const int from = item * GF_ITEMS;
  const int mine = min(count - from, GF_ITEMS);
  const int period = tiles == 1 ? (int)column : 2 * GF_TILE;
  const int first_head = tiles == 1 ? (period - from % period) % period : GF_ITEMS;
  const int last_head =
      first_head < mine ? first_head + (mine - 1 - first_head) / period * period : -1;
  State state = state_empty();
  for (int k = max(last_head, 0); k < mine; ++k) state = state_add(state, tile[from + k]);
  total_rows(run_of(state, last_head < 0 ? -1 : from + last_head), runs, rows);
  if (!finish && item == 0) totals[group] = fold(rows[0], rows + 1, GF_ROWS - 1).state;
#if !GF_CPU
  // Only saves time. CPU compilers take long over barriers that a branch skips.
  if (!finish) return;
#endif

  Run end;
  state = start_of_item(finish && part > 0 ? totals[group - 1] : state_empty(), runs, rows, &end);
#if GF_CAPPED
  const Value0 ceiling =
      state_ceiling(finish && tiles > 1 ? capped(end.state, totals[group]) : end.state);
#endif
  int flags = 0;
  int head = first_head;
  for (int k = 0; finish && k < mine; ++k) {
    if (k == head) {
      state = state_empty();
      head += period;
    }
    state = state_add(state, tile[from + k]);
    Value0 result = state_result(state, &flags);
#if GF_CAPPED
    if (k >= last_head && result > ceiling) result = ceiling;
#endif
    tile[from + k] = result;
  }
  gf_report(gf_warnings, flags);
  gf_barrier();
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) {
    const int at = k * GF_GROUP + item;
    if (finish && at < count) out[first + at] = tile[at];
  }
}

// A work-group turns the totals of one column's tiles into the states at their ends.
GF_KERNEL void scan_totals(u32 tiles, const GF_GLOBAL State* restrict totals,
                           GF_GLOBAL State* restrict ends) {
  GF_SHARED Run runs[GF_GROUP + GF_ROWS];
  GF_SHARED Run rows[2 * GF_ROWS];
  const u32 each = (tiles + GF_GROUP - 1) / GF_GROUP;
  const i64 column = (i64)get_group_id(0) * tiles;
  const i64 from = column + get_local_id(0) * each;
  const i64 to = min(from + each, column + tiles);
  State state = state_empty();
#pragma unroll 8
  for (i64 k = from; k < to; ++k) state = state_merge(state, totals[k]);
  total_rows(run_of(state, -1), runs, rows);
  Run end;
  state = start_of_item(state_empty(), runs, rows, &end);
#pragma unroll 8
  for (i64 k = from; k < to; ++k) {
    state = state_merge(state, totals[k]);
    ends[k] = capped(state, end.state);
  }
}
