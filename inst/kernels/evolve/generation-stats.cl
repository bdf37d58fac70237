// The statistics of a generation, the best individual so far, and the stopping test.
// A work-group has GF_LOCAL_SIZE work-items.
#include "evolve/state.cl"

// As R's @summary has them: max, mean, q3, median, q1, min.
#define GF_STATISTICS 6
// Totals are scaled by this, so that 2^31 penalties of -.Machine$double.xmax do not overflow.
#define GF_TOTAL_SCALE 0x1p-32f

GF_FN GenerationStats stats_of(real fitness, int item) {
  const int present = fitness == fitness;
  const GenerationStats one = {fitness,
                               present ? fitness : GF_INF,
                               fabs(fitness) < GF_INF ? fitness : GF_INF,
                               present ? fitness * GF_TOTAL_SCALE : 0,
                               item,
                               present};
  return one;
}

GF_FN GenerationStats merge_stats(GenerationStats a, GenerationStats b) {
  const int tied = !is_fitter(a.best, b.best) && b.best_at < a.best_at;
  if (is_fitter(b.best, a.best) || tied) {
    a.best = b.best;
    a.best_at = b.best_at;
  }
  a.worst = b.worst < a.worst ? b.worst : a.worst;
  a.worst_finite = b.worst_finite < a.worst_finite ? b.worst_finite : a.worst_finite;
  a.total += b.total;
  a.count += b.count;
  return a;
}

#define GF_NO_STATS stats_of(GF_NAN, GF_INT_MAX)

// Every work-item gets the statistics of the whole group.
GF_FN GenerationStats merge_group(GenerationStats mine, GF_LOCAL GenerationStats* shared) {
  const int item = get_local_id(0);
  shared[item] = mine;
  gf_barrier();
  // Unrolled, these loops gain nothing and add a tenth of a second to the compilation.
#pragma unroll 1
  for (int width = GF_LOCAL_SIZE; width > 1; width = max(width / 4, 1)) {
    const int left = max(width / 4, 1);
    if (item < left) {
#pragma unroll 1
      for (int other = item + left; other < width; other += left) {
        mine = merge_stats(mine, shared[other]);
      }
      shared[item] = mine;
    }
    gf_barrier();
  }
  return shared[0];
}

GF_FN GenerationStats stats_of_range(const GF_GLOBAL real* restrict fitness, int first, int end) {
  GenerationStats mine = GF_NO_STATS;
#pragma unroll 5
  for (i64 at = first + (i64)get_local_id(0); at < end; at += GF_LOCAL_SIZE) {
    mine = merge_stats(mine, stats_of(fitness[at], (int)at));
  }
  return mine;
}

// The stopping rule, and what a search keeps of its past. `best_fitness` has each run's best so
// far, followed by each run's best when it last improved by more than rounding. `slot` is the
// generation's place in the batch, and so its row of `trace` and `samples`.
#define GF_HISTORY_PARAMS                                                      \
  int runs, int patience, real enough, int slot, GF_GLOBAL real *best_fitness, \
      GF_GLOBAL u32 *best_genomes, GF_GLOBAL real *trace, GF_GLOBAL real *restrict samples
#define GF_HISTORY_ARGS runs, patience, enough, slot, best_fitness, best_genomes, trace, samples

// Work-group r finishes the generation of run r, whose genomes have `words` words. With `parts` 0
// the run is one small island, whose statistics are found here. Returns the best individual, or -1
// if the run was over.
GF_FN int finish_generation_of_run(const GF_GLOBAL real* restrict fitness, int island_size,
                                   int islands, int parts,
                                   const GF_GLOBAL GenerationStats* restrict partial,
                                   int generation, const GF_GLOBAL u32* restrict genes, int words,
                                   const GF_GLOBAL Fault* fault, GF_GLOBAL Progress* progress,
                                   GF_GLOBAL GenerationStats* stats,
                                   GF_LOCAL GenerationStats* shared, GF_HISTORY_PARAMS) {
  const int run = get_group_id(0);
  const int item = get_local_id(0);
  const int size = island_size * islands;
  const Progress before = progress[run];
  const real best_so_far = generation > 1 ? best_fitness[run] : GF_NAN;
  const real plateau = generation > 1 ? best_fitness[runs + run] : GF_NAN;
  const int idle = before.stopped | has_faulted_by(fault, generation);

  const i64 row = (i64)slot * runs + run;
#pragma unroll
  for (int turn = 0; turn < GF_SAMPLE / GF_LOCAL_SIZE; ++turn) {
    const int j = turn * GF_LOCAL_SIZE + item;
    const i64 at = size <= GF_SAMPLE ? j : (u64)(2 * j + 1) * size / (2 * GF_SAMPLE);
    if (j < size) samples[row * min(size, GF_SAMPLE) + j] = fitness[run * size + at];
  }
  GenerationStats mine = GF_NO_STATS;
  if (parts == 0) {
    mine = stats_of_range(fitness, run * size, (run + 1) * size);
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
  // The barriers also put the reads above ahead of the writes below.
  gf_global_barrier();
  const GenerationStats all = merge_group(mine, shared);
  if (idle) return -1;

  const int improves = is_fitter(all.best, best_so_far);
  for (int w = item; w < words && improves; w += GF_LOCAL_SIZE) {
    best_genomes[(i64)run * words + w] = genes[(i64)all.best_at * words + w];
  }
  if (item != 0) return all.best_at;
  if (islands == 1) stats[run] = all;
  if (improves || generation == 1) best_fitness[run] = all.best;
  const int rises = generation == 1 || all.best > plateau + sqrt(GF_EPSILON);
  if (rises) best_fitness[runs + run] = all.best;

  Progress now = {GF_RUNNING, generation, rises ? 1 : before.stalled + 1, all.best_at};
  if (now.stalled >= patience || all.best >= enough) now.stopped = GF_FINISHED;
  if (all.count == 0) now.stopped = GF_ALL_MISSING;
  progress[run] = now;
  trace[row * GF_STATISTICS] = all.best;
  // Rounding must not put the mean of equal values outside their range.
  const real mean = all.total / all.count / GF_TOTAL_SCALE;
  trace[row * GF_STATISTICS + 1] = mean > all.best ? all.best : mean < all.worst ? all.worst : mean;
  trace[row * GF_STATISTICS + 5] = all.worst;
  return all.best_at;
}
