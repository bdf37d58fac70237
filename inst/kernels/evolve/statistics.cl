// The kernels that follow a generation, or a batch of them.
#include "evolve/generation-stats.cl"

// A work-group for each of an island's `parts`.
GF_KERNEL_OF(GF_LOCAL_SIZE)
void stats_of_parts(const GF_GLOBAL real* restrict fitness, int island_size, int parts,
                    real least_feasible, GF_GLOBAL GenerationStats* out) {
  GF_SHARED GenerationStats shared[GF_LOCAL_SIZE];
  const int first = get_group_id(0) / parts * island_size;
  const i64 part = get_group_id(0) % parts;
  const GenerationStats mine =
      stats_of_range(fitness, first + (int)(part * island_size / parts),
                     first + (int)((part + 1) * island_size / parts), least_feasible);
  const GenerationStats all = merge_group(mine, shared);
  if (get_local_id(0) == 0) out[get_group_id(0)] = all;
}

GF_KERNEL_OF(GF_LOCAL_SIZE)
void finish_generation(const GF_GLOBAL real* restrict fitness, int island_size, int islands,
                       int parts, const GF_GLOBAL GenerationStats* restrict partial, int generation,
                       const GF_GLOBAL u32* restrict genes, int words, GF_GLOBAL Progress* progress,
                       GF_GLOBAL GenerationStats* stats, const GF_GLOBAL Fault* fault,
                       GF_HISTORY_PARAMS) {
  GF_SHARED GenerationStats shared[GF_LOCAL_SIZE];
  finish_generation_of_run(get_group_id(0), fitness, island_size, islands, parts, partial,
                           generation, genes, words, fault, progress, stats, shared,
                           GF_HISTORY_ARGS);
}

// Tukey's hinges and the median of each sorted sample, whose missing values come last.
GF_KERNEL_OF(GF_LOCAL_SIZE)
void hinges(const GF_GLOBAL real* sorted, i64 rows, int sample_size, GF_GLOBAL real* trace) {
  const i64 row = get_global_id(0);
  if (row >= rows) return;
  const GF_GLOBAL real* values = sorted + row * sample_size;
  int n = sample_size;
  while (n > 1 && values[n - 1] != values[n - 1]) --n;
  // Twice the position, counting from 0.
  const int hinge = (n + 3) / 2 - 2;
  const int places[3] = {2 * (n - 1) - hinge, n - 1, hinge};
  for (int k = 0; k < 3; ++k) {
    trace[row * GF_STATISTICS + 2 + k] =
        values[places[k] / 2] / 2 + values[(places[k] + 1) / 2] / 2;
  }
}

// `count` records of `width` reals, or of ints to which `shift` is added, as every `step`-th row of
// a matrix from row `start` on. It is here, and not a fused kernel, so that a first search waits
// for no further compilation.
GF_KERNEL_OF(GF_LOCAL_SIZE)
void copy_rows(const GF_GLOBAL real* restrict values, int whole, int width, i64 first, i64 count,
               GF_GLOBAL real* restrict out, int start, int step, real shift) {
  const i64 at = get_global_id(0);
  if (at >= count * width) return;
  const i64 from = (first + at % count) * width + at / count;
  out[start + at * step] = whole ? ((const GF_GLOBAL int*)values)[from] + shift : values[from];
}
