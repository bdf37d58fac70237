// NSGA-II: Deb, Pratap, Agarwal and Meyarivan (2002), with their rule for constraints.
//
// The pool has `size` parents, best first, and then as many children. An individual's `values` are
// its GF_OBJECTIVES objectives, of which higher is better, and then its standing: 0 if it is
// feasible, and otherwise a score that is far below 0.
#include "evolve/real-genes.cl"

#define GF_VALUES (GF_OBJECTIVES + 1)
#define GF_UNRANKED GF_INT_MAX

// `objectives` has a column for each, with NaN for an individual that is infeasible or lacks one.
// `ranks` has as many equal columns, which serve as sort keys. `members` lists the fronts one after
// another. `status` has the number of fronts found and the size of the first.
#define GF_FRONT_PARAMS                                                                   \
  int size, GF_GLOBAL real *objectives, GF_GLOBAL real *ranks, GF_GLOBAL int *dominators, \
      GF_GLOBAL int *members, GF_GLOBAL int *front_starts, GF_GLOBAL int *front_sizes,    \
      GF_GLOBAL int *status

// The parents are in order, so a tournament of two is won by the lower position.
GF_FN int select_parent(Random* r, int size) {
  const int one = draw_below(r, size);
  return min(one, draw_other(r, size, one));
}

// A work-item for each child. Half of its genes take part in simulated binary crossover with index
// 20, and each is mutated with the chance `pmutation`.
GF_KERNEL void nsga_breed(int size, int n, int generation, u64 key, real pcrossover, real pmutation,
                          const GF_GLOBAL real* bounds, int suggested,
                          const GF_GLOBAL real* suggestions, GF_GLOBAL real* pool) {
  const i64 item = get_global_id(0);
  if (item >= size) return;
  Random r = random_for(key, (int)item, generation);
  GF_GLOBAL real* child = pool + (size + item) * n;
  if (generation == 1) {
    for (int g = 0; g < n; ++g) {
      child[g] = item < suggested ? suggestions[item * n + g] : draw_gene(&r, g, bounds);
    }
    return;
  }
  const GF_GLOBAL real* a = pool + (i64)select_parent(&r, size) * n;
  const GF_GLOBAL real* b = pool + (i64)select_parent(&r, size) * n;
  const int crosses = draw_unit(&r) < pcrossover;
  for (int g = 0; g < n; ++g) {
    real x = a[g];
    const u32 coins = draw_bits(&r);
    if (crosses && (coins & 1)) {
      const real spread = draw_sbx_spread(&r, 20);
      x = fma((1 + (coins & 2 ? spread : -spread)) / 2, b[g] - x, x);
    }
    if (draw_unit(&r) < pmutation) x = fma(draw_polynomial_shift(&r), GF_UPPER(g) - GF_LOWER(g), x);
    child[g] = GF_WITHIN(x, g);
  }
}

// A work-item for each of the pool. Those from `first` on have new values in `given`. The first
// generation has no parents.
GF_KERNEL void nsga_accept(GF_FRONT_PARAMS, int generation, int first, const GF_GLOBAL real* given,
                           GF_GLOBAL real* values) {
  const i64 i = get_global_id(0), pool = 2 * (i64)size;
  if (i >= pool) return;
  GF_GLOBAL real* own = values + i * GF_VALUES;
  int is_complete = 1;
  for (int m = 0; m < GF_VALUES; ++m) {
    if (i >= first) own[m] = given[(i - first) * GF_VALUES + m];
    if (i < first && generation == 1) own[m] = GF_NAN;
    is_complete &= own[m] == own[m];
  }
  if (!is_complete && own[GF_OBJECTIVES] == 0) own[GF_OBJECTIVES] = GF_NAN;
  for (int m = 0; m < GF_OBJECTIVES; ++m) {
    objectives[m * pool + i] = own[GF_OBJECTIVES] == 0 ? own[m] : GF_NAN;
    ranks[m * pool + i] = GF_UNRANKED;
  }
  dominators[i] = front_sizes[i] = 0;
}

GF_FN int dominates(const GF_GLOBAL real* restrict objectives, i64 pool, i64 a, i64 b) {
  int never_worse = 1, once_better = 0;
  for (int m = 0; m < GF_OBJECTIVES; ++m) {
    never_worse &= objectives[m * pool + a] >= objectives[m * pool + b];
    once_better |= objectives[m * pool + a] > objectives[m * pool + b];
  }
  return never_worse & once_better;
}

// A work-item for each individual and each of `parts` of the pool. Sums of integers do not depend
// on their order.
GF_KERNEL void nsga_count(GF_FRONT_PARAMS, int parts) {
  const i64 pool = 2 * (i64)size, i = get_global_id(0) % pool, part = get_global_id(0) / pool;
  if (part >= parts) return;
  const int end = (int)((part + 1) * pool / parts);
  int count = 0;
#pragma unroll 4
  for (int j = (int)(part * pool / parts); j < end; ++j) count += dominates(objectives, pool, j, i);
  if (count > 0) atomic_add(dominators + i, count);
}

// Whether the fronts before `front` leave places for more.
GF_FN int wants_front(int front, int size, const GF_GLOBAL int* starts,
                      const GF_GLOBAL int* sizes) {
  return front == 0 || (sizes[front - 1] > 0 && starts[front - 1] + sizes[front - 1] < size);
}

// The same work-items take the members of the front before `front` out of the counts.
GF_KERNEL void nsga_discount(GF_FRONT_PARAMS, int parts, int front) {
  const i64 pool = 2 * (i64)size, i = get_global_id(0) % pool, part = get_global_id(0) / pool;
  if (part >= parts || !wants_front(front, size, front_starts, front_sizes)) return;
  if (ranks[i] != GF_UNRANKED) return;
  const GF_GLOBAL int* last = members + front_starts[front - 1];
  const int end = (int)((part + 1) * front_sizes[front - 1] / parts);
  int count = 0;
#pragma unroll 4
  for (int k = (int)(part * front_sizes[front - 1] / parts); k < end; ++k) {
    count += dominates(objectives, pool, last[k], i);
  }
  if (count > 0) atomic_add(dominators + i, -count);
}

// A work-item for each individual. Those that none of the rest dominates form `front`. Nothing
// depends on their order in `members`.
GF_KERNEL void nsga_peel(GF_FRONT_PARAMS, int front) {
  const i64 i = get_global_id(0), pool = 2 * (i64)size;
  if (i == 0 && front == 1) status[1] = front_sizes[0];
  if (i >= pool || !wants_front(front, size, front_starts, front_sizes)) return;
  const int start = front == 0 ? 0 : front_starts[front - 1] + front_sizes[front - 1];
  if (i == 0) {
    front_starts[front] = start;
    status[0] = front + 1;
  }
  if (dominators[i] > 0 || ranks[i] != GF_UNRANKED || objectives[i] != objectives[i]) return;
  members[start + atomic_add(front_sizes + front, 1)] = (int)i;
  for (int m = 0; m < GF_OBJECTIVES; ++m) ranks[m * pool + i] = front;
}

// A work-item for each place of `ordered`, which sorts each objective by front and then best first.
// It finds the gap between that individual's neighbours, as a share of the front's extent.
GF_KERNEL void nsga_gaps(GF_FRONT_PARAMS, const GF_GLOBAL i64* ordered, GF_GLOBAL real* gaps,
                         GF_GLOBAL real* best) {
  const i64 at = get_global_id(0), pool = 2 * (i64)size;
  if (at >= pool * GF_OBJECTIVES) return;
  const i64 own = ordered[at];
  if (at % pool == 0) best[at / pool] = objectives[own];
  if (ranks[own] == GF_UNRANKED) return;
  const int front = (int)ranks[own];
  const i64 first = at / pool * pool + front_starts[front], last = first + front_sizes[front] - 1;
  const real extent = objectives[ordered[first]] - objectives[ordered[last]];
  real gap = GF_INF;
  if (at > first && at < last) gap = objectives[ordered[at - 1]] - objectives[ordered[at + 1]];
  // An objective that is constant on the front has no ends, and infinite ones leave no measure.
  gaps[own] = gap / extent >= 0 && extent > 0 ? gap / extent : 0;
}

// One number that orders the pool: by front, then by crowding distance, and then the infeasible.
GF_KERNEL void nsga_score(GF_FRONT_PARAMS, const GF_GLOBAL real* gaps, const GF_GLOBAL real* values,
                          GF_GLOBAL real* scores) {
  const i64 i = get_global_id(0), pool = 2 * (i64)size;
  if (i >= pool) return;
  const real standing = values[i * GF_VALUES + GF_OBJECTIVES];
  real distance = 0;
  for (int m = 0; m < GF_OBJECTIVES && ranks[i] != GF_UNRANKED; ++m) distance += gaps[m * pool + i];
  scores[i] = standing != 0 ? standing : fmin(distance / GF_VALUES, (real)1) / 2 - ranks[i];
}

// A work-item for each parent of the next generation.
GF_KERNEL void nsga_survive(int size, int n, const GF_GLOBAL i64* ordered,
                            const GF_GLOBAL real* pool, const GF_GLOBAL real* values,
                            GF_GLOBAL real* restrict next_pool,
                            GF_GLOBAL real* restrict next_values) {
  const i64 i = get_global_id(0);
  if (i >= size) return;
  const i64 from = ordered[i];
  for (int g = 0; g < n; ++g) next_pool[i * n + g] = pool[from * n + g];
  for (int m = 0; m < GF_VALUES; ++m) next_values[i * GF_VALUES + m] = values[from * GF_VALUES + m];
}
