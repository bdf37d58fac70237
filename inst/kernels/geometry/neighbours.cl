// The k nearest rows of `data` to each query. The rows come in pieces. For each piece, `screen`
// lists those that may beat a query's k-th nearest so far, `measure` finds their true distances,
// and `admit` puts them into the query's heap, whose root is its k-th nearest.
//
// Lists and heaps are matrices with a row for each of `count` queries, from query `first` on.
#include "core/work-group.cl"
#include "geometry/screen.cl"

// A warp takes a block of queries through `span` tiles. A list that overflows still counts on, and
// `longest` gets the greatest count.
GF_KERNEL void screen(const GF_GLOBAL float4* restrict queries, i64 first, i64 count,
                      const GF_GLOBAL float4* restrict data, int cols, i64 first_tile, i64 end_tile,
                      int span, const GF_GLOBAL double* restrict heap, double scale, int capacity,
                      GF_GLOBAL int* restrict lists, GF_GLOBAL int* lengths,
                      volatile GF_GLOBAL int* longest) {
  const i64 blocks = (count - 1) / (GF_OWN * GF_LANES) + 1;
  const i64 item = get_group_id(0) % blocks * GF_LANES + get_local_id(0) % GF_LANES;
  const i64 warp = get_group_id(0) / blocks * (GF_GROUP / GF_LANES) + get_local_id(0) / GF_LANES;
  const i64 start = first_tile + warp * span;
  if (GF_OWN * item >= count || start >= end_tile) return;
  const GF_GLOBAL float4* own = own_points(queries, first / GF_OWN + item, cols);
  float bounds[GF_OWN];
  own_norms(own, cols, bounds);
  GF_EACH_OWN {
    const double kth = sqrt(heap[min(GF_OWN * item + u, count - 1)]) * scale;
    const float bound = widened((float)kth, bounds[u], cols);
    bounds[u] = bound * bound;
  }

  for (i64 tile = start; tile < min(start + span, end_tile); ++tile) {
    float squares[GF_OWN][GF_TILE];
    screen_tile(own, data, tile, cols, squares);
    GF_EACH_OWN {
      u32 near = 0;
      GF_EACH_OTHER near |= squares[u][v] <= bounds[u] ? 1u << v : 0;
      if (near != 0) {
        const i64 query = GF_OWN * item + u;
        int slot = atomic_add(lengths + query, (int)popcount(near));
        for (; near != 0; near &= near - 1, ++slot) {
          if (slot < capacity) lists[query + slot * count] = tile * GF_TILE + lowest_bit(near);
        }
        if (slot > *longest) atomic_max((GF_GLOBAL int*)longest, slot);
      }
    }
  }
}

// Also turns the lists' places into rows.
GF_KERNEL void measure(const GF_GLOBAL double* restrict queries, i64 query_rows, i64 first,
                       i64 count, const GF_GLOBAL double* restrict data, i64 rows, int cols,
                       i64 step, const GF_GLOBAL int* restrict lengths, GF_GLOBAL int* lists,
                       GF_GLOBAL double* restrict squares) {
  const i64 at = get_global_id(0);
  const i64 query = at % count;
  if (at / count >= lengths[query]) return;
  const i64 row = row_at(lists[at], step, rows);
  lists[at] = (int)row;
  squares[at] = squared_distance(queries + first + query, query_rows, data + row, rows, cols);
}

// The order is total, so the order of a list does not matter.
GF_FN int is_nearer(double square, int row, double other_square, int other_row) {
  return square < other_square || (square == other_square && row < other_row);
}

GF_FN void replace_root(GF_GLOBAL double* heap, GF_GLOBAL int* heap_rows, i64 count, int size,
                        double square, int row) {
  i64 hole = 0;
  for (i64 child = 1; child < size; child = 2 * child + 1) {
    const i64 left = child * count, right = left + count;
    if (child + 1 < size) {
      child += is_nearer(heap[left], heap_rows[left], heap[right], heap_rows[right]);
    }
    if (!is_nearer(square, row, heap[child * count], heap_rows[child * count])) break;
    heap[hole] = heap[child * count];
    heap_rows[hole] = heap_rows[child * count];
    hole = child * count;
  }
  heap[hole] = square;
  heap_rows[hole] = row;
}

GF_KERNEL void clear_heaps(i64 length, GF_GLOBAL double* heap, GF_GLOBAL int* heap_rows) {
  const i64 at = get_global_id(0);
  if (at >= length) return;
  heap[at] = GF_INF;
  heap_rows[at] = GF_INT_MAX;
}

GF_KERNEL void admit(i64 first, i64 count, int k, int skips_self,
                     const GF_GLOBAL int* restrict lengths, const GF_GLOBAL int* restrict lists,
                     const GF_GLOBAL double* restrict squares, GF_GLOBAL double* heap,
                     GF_GLOBAL int* heap_rows) {
  const i64 query = get_global_id(0);
  if (query >= count) return;
  for (i64 at = query; at < lengths[query] * count; at += count) {
    if (skips_self && lists[at] == first + query) continue;
    if (is_nearer(squares[at], lists[at], heap[query], heap_rows[query])) {
      replace_root(heap + query, heap_rows + query, count, k, squares[at], lists[at]);
    }
  }
}

// The results have a row for every query, and count rows from 1.
GF_KERNEL void empty_heaps(i64 first, i64 count, int k, GF_GLOBAL double* heap,
                           GF_GLOBAL int* heap_rows, i64 query_rows,
                           GF_GLOBAL double* restrict out_squares,
                           GF_GLOBAL int* restrict out_rows) {
  const i64 query = get_global_id(0);
  if (query >= count) return;
  for (int size = k - 1; size >= 0; --size) {
    out_squares[first + query + size * query_rows] = heap[query];
    out_rows[first + query + size * query_rows] = heap_rows[query] + 1;
    const i64 last = query + size * count;
    replace_root(heap + query, heap_rows + query, count, size, heap[last], heap_rows[last]);
  }
}
