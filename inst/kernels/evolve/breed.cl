// One generation. An individual's genes lie together, and so do an island's individuals and a run's
// islands. With GF_COMPILED the kernel evaluates each child; otherwise accept() takes the fitness.
//
// With GF_OVERLAPS, the first `runs` work-groups do not breed. They find the statistics of the
// parents' generation (unless `slot` is negative), and copy each run's elite if it has just one.
// The other work-groups do not wait to learn whether a run has stopped: if it has, their children
// are never read. GF_BREEDERS work-items of each breed.
#include "evolve/generation-stats.cl"
#include "evolve/selection.cl"

#define GF_POPULATION_PARAMS                                                                       \
  int generation, int count, int island_size, int islands, const GF_GLOBAL Gene *restrict parents, \
      const GF_GLOBAL real *restrict parent_fitness, GF_GLOBAL Gene *children,                     \
      GF_GLOBAL real *fitness, GF_GLOBAL int *is_new, GF_GLOBAL Progress *progress

// Stores a child's fitness. With GF_CROWDING, the parent at the same position stays if its
// fitness, `rival`, is higher.
#define GF_KEEP_SURVIVOR(item, value, rival)                                   \
  if (GF_CROWDING && generation > 1 && is_fitter(rival, value)) {              \
    for (i64 at = (i64)(item)*GF_GENES, end = at + GF_GENES; at < end; ++at) { \
      children[at] = parents[at];                                              \
    }                                                                          \
    fitness[item] = rival;                                                     \
  } else {                                                                     \
    fitness[item] = value;                                                     \
  }

// `first_item` counts the individuals of earlier runs, which other processes make.
#define GF_RULE_PARAMS                                                               \
  u64 key, int first_item, int suggested, int elites, int migrants, real pcrossover, \
      real pmutation, real step, const GF_GLOBAL real *restrict bounds,              \
      const GF_GLOBAL i64 *ranking, GF_GLOBAL GenerationStats *stats

#if GF_PRIVATE_PARENTS
// A parent is copied to registers, 16 bytes at a time where its length allows.
typedef struct __attribute__((aligned(GF_GENES * sizeof(Gene) % 16 == 0 ? 16 : sizeof(Gene)))) {
  Gene genes[GF_GENES];
} Genome;
#endif

GF_FN int is_copy(const GF_CHILD Gene* child, const GF_GLOBAL Gene* parent) {
  for (int g = 0; g < GF_GENES; ++g) {
    if (child[g] != parent[g]) return 0;
  }
  return 1;
}

// Returns the parent of which the child is a copy, or -1 if it is new.
GF_FN int make_child(int item, Random r, GF_CHILD Gene* child, int generation, int island_size,
                     int islands, const GF_GLOBAL Gene* parents,
                     const GF_GLOBAL real* parent_fitness, int maxiter, GF_RULE_PARAMS) {
  const int number = (u32)item / (u32)island_size;
  const int in_run = (u32)number % (u32)islands;
  const int place = item - number * island_size;
  if (generation == 1) {
    // The suggestions are in the parents' buffer, and go to the islands in turn.
    const i64 suggestion = (i64)place * islands + in_run;
    draw_genome(&r, child, bounds);
    if (suggestion < suggested) {
#pragma unroll 1
      for (int g = 0; g < GF_GENES; ++g) child[g] = parents[suggestion * GF_GENES + g];
    }
    return -1;
  }

  // Migrants come from the previous island of the ring, led by its best.
  const int migrates = place >= elites && place < elites + migrants;
  const int home = !migrates ? number : in_run > 0 ? number - 1 : number + islands - 1;
  const Island island = {parent_fitness, stats + home, ranking, home * island_size, island_size};
  const int breeds = place >= elites + migrants;
#ifdef GF_REAL_GENES
  if (GF_DIFFERENTIAL && breeds) {
    differential_trial(&r, child, parents + (i64)island.first * GF_GENES, island_size, place,
                       pcrossover, step, bounds);
    return -1;
  }
#endif
  // Both are drawn even if unused, so that their reads of the fitness overlap.
  const int chosen = GF_SELECT(&r, island);
  const int partner = GF_SELECT(&r, island);
  int parent = breeds && GF_CROWDING ? item : chosen;
  if (!breeds && place <= elites) {
    parent = place < elites && elites > 1 ? (int)ranking[item] : island.stats->best_at;
  }
  const int mate = breeds && draw_unit(&r) < pcrossover ? partner : parent;
  const int fitter = fitter_of(island, parent, mate);
  const int other = fitter == parent ? mate : parent;
#if GF_PRIVATE_PARENTS
  const Genome a = ((const GF_GLOBAL Genome*)parents)[fitter];
  const Genome b = ((const GF_GLOBAL Genome*)parents)[other];
  GF_CROSS(&r, child, a.genes, b.genes, bounds);
#else
  GF_CROSS(&r, child, parents + (i64)fitter * GF_GENES, parents + (i64)other * GF_GENES, bounds);
#endif
  int mutates = breeds && draw_unit(&r) < pmutation;
  // Under crowding, a copy of a parent would only reduce variety, so it is mutated.
  if (GF_CROWDING && breeds) {
    mutates |= is_copy(child, parents + (i64)parent * GF_GENES) ||
               is_copy(child, parents + (i64)mate * GF_GENES);
  }
  if (mutates) GF_MUTATE(&r, child, bounds, (real)(generation - 1) / maxiter);
  return mutates || mate != parent ? -1 : parent;
}

#define GF_BREED_PARAMS                                                                         \
  GF_POPULATION_PARAMS, GF_RULE_PARAMS, GF_GLOBAL Fault *fault, GF_HISTORY_PARAMS, i64 callers, \
      GF_GLOBAL i64 *scratch, volatile GF_GLOBAL int *warnings, int capacity, int steps
#define GF_RULE_ARGS \
  key, first_item, suggested, elites, migrants, pcrossover, pmutation, step, bounds, ranking, stats

#define GF_CALLER ((i64)(group - (GF_OVERLAPS ? runs : 0)) * GF_BREEDERS + get_local_id(0))

#if GF_CHAINED
// See chain.cl. Each work-item makes one child, with the numbers of `random`.
GF_FN void breed_in_group(int group, GF_LOCAL GenerationStats* shared, Random random,
                          GF_BREED_PARAMS GF_USER_PARAMS) {
#else
#if GF_PRIVATE_PARENTS && defined(__CUDACC__)
// With 80 registers to use, the compiler reads most of both parents at once.
extern "C" __global__ __launch_bounds__(GF_LOCAL_SIZE, 6)
#else
GF_KERNEL_OF(GF_LOCAL_SIZE)
#endif
    void breed(GF_BREED_PARAMS GF_USER_PARAMS) {
  const int group = get_group_id(0);
#if GF_OVERLAPS
  GF_SHARED GenerationStats shared[GF_LOCAL_SIZE];
#endif
#endif
#if GF_OVERLAPS
  if (group < runs) {
    if (slot < 0) return;
    const int best =
        finish_generation_of_run(group, parent_fitness, island_size, 1, 0, stats, generation - 1,
                                 (const GF_GLOBAL u32*)parents, GF_GENES * (int)sizeof(Gene) / 4,
                                 fault, progress, stats, shared, GF_HISTORY_ARGS);
    if (best < 0 || elites != 1) return;
    const i64 elite = (i64)group * island_size;
    for (int g = get_local_id(0); g < GF_GENES; g += GF_LOCAL_SIZE) {
      children[elite * GF_GENES + g] = parents[(i64)best * GF_GENES + g];
    }
    if (get_local_id(0) == 0) fitness[elite] = parent_fitness[best];
    return;
  }
#endif
#if GF_CHAINED
  if (get_local_id(0) >= GF_BREEDERS) return;
#endif
  const i64 caller = GF_CALLER;
#if GF_TEAM
  GF_TEAM_MEMORY;
  const int item = group;
  const int leads = get_local_id(0) == 0;
  const int active = 1;
  if (has_faulted_by(fault, generation - 1) || progress[item / (island_size * islands)].stopped)
    return;
  {
#else
  const int leads = 1;
  int gave_up = 0;
#if GF_STAGED
  GF_SHARED Stage stage;
#endif
  // Every work-item makes every turn of this loop, even with no child, since staging has barriers.
  for (i64 first = caller - get_local_id(0); first < count; first += callers) {
    const i64 next = first + get_local_id(0);
    const int item = (int)min(next, (i64)count - 1);
    int active = caller < callers && next < count && !gave_up;
#if !GF_COMPILED
    // A vectorized fitness also sees the runs that have stopped, so both buffers need genomes.
    if (active && generation == 2) {
      for (i64 at = next * GF_GENES; at < (next + 1) * GF_GENES; ++at) children[at] = parents[at];
    }
#endif
    const int run = (u32)item / (u32)(island_size * islands);
    const int is_over = has_faulted_by(fault, generation - 1) | progress[run].stopped;
    // A chain does not wait for those two reads if a child can be made and then dropped.
    if (!(GF_CHAINED && GF_PRIVATE_PARENTS)) active &= !is_over;
    active &= !(GF_OVERLAPS && slot >= 0 && elites == 1 && item == run * island_size);
    if (!GF_STAGED && !active) continue;
#endif
    GF_GLOBAL Gene* stored = children + (i64)item * GF_GENES;
#if GF_STAGED
    GF_LOCAL Gene* child = stage.genes + get_local_id(0) * GF_STRIDE;
#elif GF_PRIVATE_CHILD
    Gene child[GF_GENES];
#else
GF_GLOBAL Gene* child = stored;
#endif
    int original = -1;
    if (leads && active) {
#if !GF_CHAINED
      const Random random = random_for(key, first_item + item, generation);
#endif
      original = make_child(item, random, child, generation, island_size, islands, parents,
                            parent_fitness, maxiter, GF_RULE_ARGS);
    }
#if GF_STAGED
    store_children(&stage, active, children + first * GF_GENES);
    if (!active) continue;
#elif GF_PRIVATE_PARENTS
    if (is_over) continue;
    Genome made;
    for (int g = 0; g < GF_GENES; ++g) made.genes[g] = child[g];
    *(GF_GLOBAL Genome*)stored = made;
#elif GF_PRIVATE_CHILD
for (int g = 0; g < GF_GENES; ++g) stored[g] = child[g];
#endif
#if GF_TEAM
    gf_global_barrier();
#endif

    real value = original >= 0 ? parent_fitness[original] : GF_NAN;
#if GF_COMPILED
    // A team evaluates copies too, so that its barriers stand in no branch.
    if (GF_TEAM || original < 0) {
      real result = GF_NAN;
      Call call = gf_call(scratch, caller, callers, capacity, steps, 1);
      gf_start_stream(&call, key + generation, first_item + item);
      gf_user(&call GF_TEAM_ARGS, child, bounds, &result GF_USER_ARGS);
      if (call.fault != 0) {
        if (atomic_cmpxchg(&fault->generation, 0, generation) == 0) {
          fault->fault = call.fault;
          fault->detail = call.detail;
        }
#if GF_TEAM
        return;
#else
        gave_up = 1;
        continue;
#endif
      }
      gf_report(warnings, call.flags);
      if (original < 0) value = result;
    }
    if (leads) {
      GF_KEEP_SURVIVOR(item, value, parent_fitness[item])
    }
#else
    fitness[item] = value;
    is_new[item] = original < 0;
#endif
  }
}

#if !GF_COMPILED
// `given` has the fitness of each new child, or with `takes_all` of each. With `pairs` it has that
// of the child and then a fresh one of the parent whose place it contests.
GF_KERNEL void accept(GF_POPULATION_PARAMS, const GF_GLOBAL real* given, int takes_all, int pairs) {
  const i64 item = get_global_id(0);
  if (item >= count || progress[item / (island_size * islands)].stopped) return;
  const real value = takes_all || is_new[item] ? given[pairs ? 2 * item : item] : fitness[item];
  const real rival = pairs ? given[2 * item + 1] : parent_fitness[item];
  GF_KEEP_SURVIVOR(item, value, rival)
}
#endif
