// The statistics of a generation, the best individual so far, and the stopping test.
// A work-group has GF_LOCAL_SIZE work-items, which is a power of two.
#ifndef GF_EVOLVE_GENERATION_STATS_CL
#define GF_EVOLVE_GENERATION_STATS_CL
#include "evolve/state.cl"

// As R's @summary has them: max, mean, q3, median, q1, min.
#define GF_STATISTICS 6
// Totals are scaled by this, so that 2^31 penalties of -.Machine$double.xmax do not overflow.
#define GF_TOTAL_SCALE 0x1p-32f
// A work-item has this many reads of the fitness under way at once.
#if GF_CHAINED
#define GF_READS 20
#else
#define GF_READS 5
#endif

GF_FN GenerationStats stats_of(real fitness, int item, real least_feasible) {
  const int present = fitness >= least_feasible;
  const GenerationStats one = {fitness,
                               present ? fitness : GF_INF,
                               present && fabs(fitness) < GF_INF ? fitness : GF_INF,
                               present ? fitness * GF_TOTAL_SCALE : 0,
                               item,
                               present};
  return one;
}

// A tie goes to `a`.
GF_FN GenerationStats with_later(GenerationStats a, GenerationStats b) {
  if (is_fitter(b.best, a.best)) {
    a.best = b.best;
    a.best_at = b.best_at;
  }
  a.worst = b.worst < a.worst ? b.worst : a.worst;
  a.worst_finite = b.worst_finite < a.worst_finite ? b.worst_finite : a.worst_finite;
  a.total += b.total;
  a.count += b.count;
  return a;
}

GF_FN GenerationStats merge_stats(GenerationStats a, GenerationStats b) {
  if (!is_fitter(a.best, b.best) && b.best_at < a.best_at) a.best_at = b.best_at;
  return with_later(a, b);
}

#define GF_NO_STATS stats_of(GF_NAN, GF_INT_MAX, 0)

// Every work-item gets the statistics of the whole group.
GF_FN GenerationStats merge_group(GenerationStats mine, GF_LOCAL GenerationStats* shared) {
  const int item = get_local_id(0);
  shared[item] = mine;
  gf_barrier();
  // Unrolled, this loop gains nothing and adds a tenth of a second to the compilation.
#pragma unroll 1
  for (int width = GF_LOCAL_SIZE; width > 1; width = max(width / 4, 1)) {
    const int left = max(width / 4, 1);
    if (item < left) {
      mine = merge_stats(mine, shared[item + left]);
      if (width >= 4) {
        mine = merge_stats(mine, merge_stats(shared[item + 2 * left], shared[item + 3 * left]));
      }
      shared[item] = mine;
    }
    gf_barrier();
  }
  return shared[0];
}

GF_FN GenerationStats stats_of_range(const GF_GLOBAL real* restrict fitness, int first, int end,
                                     real least_feasible) {
  GenerationStats mine = GF_NO_STATS;
  const u32 own = first + get_local_id(0);
  if (own < (u32)end) mine.best_at = own;
  for (u32 start = own; start < (u32)end; start += GF_READS * GF_LOCAL_SIZE) {
    real values[GF_READS];
#pragma unroll
    for (int k = 0; k < GF_READS; ++k) {
      const u32 at = start + k * GF_LOCAL_SIZE;
      values[k] = at < (u32)end ? fitness[at] : GF_NAN;
    }
#pragma unroll
    for (int k = 0; k < GF_READS; ++k) {
      mine = with_later(mine, stats_of(values[k], start + k * GF_LOCAL_SIZE, least_feasible));
    }
  }
  return mine;
}

// The stopping rule, and what a search keeps of its past. `best_fitness` has each run's best so
// far, followed by each run's level when it last rose by more than `tolerance`. `slot` is the
// generation's place in the batch, and so its row of `trace` and `samples`. A run that has seen no
// fitness after `grace` generations fails.
#define GF_HISTORY_PARAMS                                                                       \
  int runs, int maxiter, int patience, int grace, int noisy, real tolerance, real enough,       \
      real least_feasible, int slot, GF_GLOBAL real *best_fitness, GF_GLOBAL u32 *best_genomes, \
      GF_GLOBAL real *trace, GF_GLOBAL real *restrict samples
#define GF_HISTORY_ARGS                                                                         \
  runs, maxiter, patience, grace, noisy, tolerance, enough, least_feasible, slot, best_fitness, \
      best_genomes, trace, samples

// A work-group finishes the generation of `run`, whose genomes have `words` words. With `parts` 0
// the run is one small island, whose statistics are found here. Returns the best individual, or -1
// if the run was over.
GF_FN int finish_generation_of_run(int run, const GF_GLOBAL real* restrict fitness, int island_size,
                                   int islands, int parts,
                                   const GF_GLOBAL GenerationStats* restrict partial,
                                   int generation, const GF_GLOBAL u32* restrict genes, int words,
                                   const GF_GLOBAL Fault* fault, GF_GLOBAL Progress* progress,
                                   GF_GLOBAL GenerationStats* stats,
                                   GF_LOCAL GenerationStats* shared, GF_HISTORY_PARAMS) {
  const int item = get_local_id(0);
  const int size = island_size * islands;
  const Progress before = progress[run];
  const int is_first = before.generations == 0;
  const real best_so_far = is_first ? GF_NAN : best_fitness[run];
  const real plateau = is_first ? GF_NAN : best_fitness[runs + run];
  const int idle = before.stopped | has_faulted_by(fault, generation);

  const i64 row = (i64)slot * runs + run;
  // The sample is stored after the other reads, so that they all overlap.
  real sample[GF_SAMPLE / GF_LOCAL_SIZE];
#pragma unroll
  for (int turn = 0; turn < GF_SAMPLE / GF_LOCAL_SIZE; ++turn) {
    const int j = turn * GF_LOCAL_SIZE + item;
    const i64 at =
        size <= GF_SAMPLE ? min(j, size - 1) : (i64)((u64)(2 * j + 1) * size / (2 * GF_SAMPLE));
    sample[turn] = fitness[run * size + at];
  }
  GenerationStats mine = GF_NO_STATS;
  if (parts == 0) {
    mine = stats_of_range(fitness, run * size, (run + 1) * size, least_feasible);
  } else if (islands == 1) {
    for (int k = item; k < parts; k += GF_LOCAL_SIZE) {
      mine = merge_stats(mine, partial[run * parts + k]);
    }
  } else {
    for (int island = run * islands + item; island < (run + 1) * islands; island += GF_LOCAL_SIZE) {
      GenerationStats one = GF_NO_STATS;
      for (int k = 0; k < parts; ++k) one = merge_stats(one, partial[island * parts + k]);
      if (!idle) stats[island] = one;
      mine = merge_stats(mine, one);
    }
  }
#pragma unroll
  for (int turn = 0; turn < GF_SAMPLE / GF_LOCAL_SIZE; ++turn) {
    const int j = turn * GF_LOCAL_SIZE + item;
    const real value = sample[turn] < least_feasible ? GF_NAN : sample[turn];
    if (j < size) samples[row * min(size, GF_SAMPLE) + j] = value;
  }
  // The barriers also put the reads above ahead of the writes below.
  gf_global_barrier();
  const GenerationStats all = merge_group(mine, shared);
  if (idle) return -1;

  // Under noise an earlier best was only a lucky draw.
  const int improves = is_fitter(all.best, noisy ? GF_NAN : best_so_far);
  for (int w = item; w < words && improves; w += GF_LOCAL_SIZE) {
    best_genomes[(i64)run * words + w] = genes[(i64)all.best_at * words + w];
  }
  if (item != 0) return all.best_at;
  if (islands == 1) stats[run] = all;
  if (improves || is_first) best_fitness[run] = all.best;
  // Rounding must not put the mean of equal values outside their range.
  const real rough = all.total / all.count / GF_TOTAL_SCALE;
  const real mean = rough > all.best ? all.best : rough < all.worst ? all.worst : rough;
  const real level = noisy && all.count > 0 ? mean : all.best;
  const int rises = is_fitter(level, plateau + tolerance);
  if (rises || is_first) best_fitness[runs + run] = level;

  Progress now = {GF_RUNNING, before.generations + 1, rises ? 1 : before.stalled + 1, all.best_at};
  const int reaches = level >= enough && level >= least_feasible;
  if (reaches || now.stalled >= patience || now.generations >= maxiter) now.stopped = GF_FINISHED;
  if (!improves && best_so_far != best_so_far && (now.stopped || now.generations >= grace)) {
    now.stopped = GF_ALL_MISSING;
  }
  progress[run] = now;
  trace[row * GF_STATISTICS] = all.best;
  trace[row * GF_STATISTICS + 1] = mean;
  trace[row * GF_STATISTICS + 5] = all.worst;
  return all.best_at;
}

#endif
