// Running results down each column; see also scan-chained.cl. A tile is a part of one long column,
// or several short columns. Long columns take two passes: one for each tile's total, and one to
// finish, with a scan of the totals between. No work-group waits for another, and the order of
// operations depends only on shape.
//
// A scanner defines these before this file:
//
//   State
//   State state_empty(void)
//   State state_add(State a, Value0 x)
//   State state_merge(State a, State b)       a's elements come first
//   Value0 state_result(State a, int* flags)
//
// scanners/sum.cl also has quicker forms for plain values, and a ceiling that keeps sums of
// non-negative values from decreasing. The end of a stretch is reached twice: element by element,
// and by merging the stretch's total. The two round differently, so results are capped by the
// second, from which the next stretch starts.
#include "core/work-group.cl"
#include "scanners/stretch.cl"

#define GF_TILE (GF_GROUP * GF_ITEMS)
#define GF_ROWS (GF_GROUP / GF_RAKE)
// Padded, so that the items that walk the rows use different banks.
#define GF_SLOT(item) ((item) + (item) / GF_RAKE)

// `head` is the place in the tile where the last column began, or -1. Fields are 8 bytes wide here
// and in the scanners, because compilers copy a struct's padding byte by byte.
typedef struct {
  State state;
  i64 head;
} Run;

GF_FN Run run_of(State state, int head) {
  Run run;
  run.state = state;
  run.head = head;
  return run;
}

GF_FN Run run_merge(Run a, Run b) {
  const Run both = {state_merge(a.state, b.state), a.head};
  return b.head >= 0 ? b : both;
}

GF_FN State capped(State a, State later) {
#if GF_FLOATING_SUM
  int flags = 0;
  if (state_result(a, &flags) > state_ceiling(later)) return later;
#endif
  return a;
}

// What the items of a work-group exchange.
typedef struct {
  Run runs[GF_GROUP + GF_ROWS];
  Run rows[GF_ROWS];
  Run row_ends[GF_ROWS];
  State edges[2];  // at the start and the end of the tile
} Board;

GF_FN Run fold(Run run, GF_LOCAL Run* runs, int count) {
  for (int k = 0; k < count; ++k) run = run_merge(run, runs[k]);
  return run;
}

// Posts the items' totals and sums them by row. The tile is the `part`-th of its column's `parts`.
// Without `finish` its total goes to `known`, and with it `known` is the state at the tile's end.
GF_FN void post_totals(Run own, GF_LOCAL Board* board, u32 part, u32 parts, int finish,
                       GF_GLOBAL State* known) {
  const int item = get_local_id(0);
  board->runs[GF_SLOT(item)] = own;
  gf_barrier();
  if (item < GF_ROWS) {
    GF_LOCAL Run* row = board->runs + GF_SLOT(item * GF_RAKE);
    board->rows[item] = fold(row[0], row + 1, GF_RAKE - 1);
  }
  // Another warp's item, so that its loads overlap that work.
  if (item == GF_GROUP - 1) {
    const State before = finish && part > 0 ? known[-1] : state_empty();
    if (finish && parts > 1) board->edges[1] = *known;
    board->edges[0] = before;
  }
  gf_barrier();
  if (!finish && item == 0) *known = fold(board->rows[0], board->rows + 1, GF_ROWS - 1).state;
}

// After post_totals(), gives the state before the item's elements, and in `end` the one that caps
// them.
GF_FN State start_of_item(GF_LOCAL Board* board, int end_is_known, State* end) {
  const int item = get_local_id(0);
  if (item < GF_ROWS) {
    GF_LOCAL Run* row = board->runs + GF_SLOT(item * GF_RAKE);
    Run run = fold(run_of(board->edges[0], -1), board->rows, item);
    Run row_end = run_merge(run, board->rows[item]);
    if (end_is_known) row_end.state = capped(row_end.state, board->edges[1]);
    board->row_ends[item] = row_end;
    Run next = row[0];
    for (int k = 0; k < GF_RAKE; ++k) {
      const Run own = next;
      next = row[k + 1];
      row[k] = run;
      run = run_merge(run, own);
    }
    row[GF_RAKE] = run;
  }
  gf_barrier();
  const Run own_end = board->runs[GF_SLOT(item) + 1];
  const Run row_end = board->row_ends[item / GF_RAKE];
  *end = row_end.head == own_end.head ? capped(own_end.state, row_end.state) : own_end.state;
  return board->runs[GF_SLOT(item)].state;
}

// A column has `tiles` tiles of `span` elements; with one, a tile has span / column columns.
GF_KERNEL_FOR(5)
void scan_tiles(GF_PARAMS, i64 length, i64 column, u32 tiles, int span, int finish,
                GF_GLOBAL State* known, GF_GLOBAL Value0* restrict out) {
  GF_SHARED Value0 tile[GF_TILE];
  GF_SHARED Board board;
  const int item = get_local_id(0);
  // The first pass runs backwards, so that the second starts on what is still in the cache.
  const u32 group = finish ? get_group_id(0) : get_num_groups(0) - 1 - get_group_id(0);
  const u32 part = group % tiles;
  const i64 first = tiles == 1 ? (i64)group * span : group / tiles * column + (i64)part * span;
  const int count = (int)min((i64)span, tiles == 1 ? length - first : column - (i64)part * span);
  GF_READ_TILE(first, count, GF_ITEMS, tile[at] = values.v0;)
  gf_barrier();

  // GF_ITEMS is odd, so neighbouring items use different banks. A head is where a column begins.
  const int from = item * GF_ITEMS;
  GF_LOCAL Value0* own = tile + from;
  const int mine = min(count - from, GF_ITEMS);
  const int period = tiles == 1 ? (int)column : 2 * GF_TILE;
  const int first_head = tiles == 1 ? (period - from % period) % period : GF_ITEMS;
  const int last_head =
      first_head < mine ? first_head + (mine - 1 - first_head) / period * period : -1;
  const int skipped = max(last_head, 0);
  int plain;
  // With shorter columns most warps would run both forms.
  State state =
      stretch_total(own + skipped, mine - skipped, last_head < 0 && period > 64 * GF_ITEMS, &plain);
  post_totals(run_of(state, last_head < 0 ? -1 : from + last_head), &board, part, tiles, finish,
              known + group);
  GF_LEAVE_IF(!finish);

  State end;
  state = start_of_item(&board, finish && tiles > 1, &end);
#if GF_FLOATING_SUM
  const Value0 ceiling = state_ceiling(end);
  plain &= is_plain_state(state);
  if (plain) {
#pragma unroll
    for (int k = 0; k < GF_ITEMS; ++k) {
      state = plain_add(state, own[k]);
      own[k] = plain_result(state) > ceiling ? ceiling : plain_result(state);
    }
  }
#endif
  int flags = 0;
  int head = first_head;
  for (int k = 0; finish && !plain && k < mine; ++k) {
    if (k == head) {
      state = state_empty();
      head += period;
    }
    state = state_add(state, own[k]);
    Value0 result = state_result(state, &flags);
#if GF_FLOATING_SUM
    if (k >= last_head && result > ceiling) result = ceiling;
#endif
    own[k] = result;
  }
  gf_report(gf_warnings, flags);
  gf_barrier();
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) {
    const int at = k * GF_GROUP + item;
    if (finish && at < count) out[first + at] = tile[at];
  }
}

// The same for columns of `count` totals, an item each, which become the states at their ends.
GF_KERNEL void scan_totals(u32 count, u32 parts, int finish, GF_GLOBAL State* known,
                           GF_GLOBAL State* totals) {
  GF_SHARED Board board;
  const u32 group = get_group_id(0);
  const u32 place = group % parts * GF_GROUP + get_local_id(0);
  GF_GLOBAL State* own = totals + (i64)(group / parts) * count + place;
  post_totals(run_of(place < count ? *own : state_empty(), -1), &board, group % parts, parts,
              finish, known + group);
  GF_LEAVE_IF(!finish);
  State end;
  start_of_item(&board, finish && parts > 1, &end);
  if (finish && place < count) *own = end;
}
