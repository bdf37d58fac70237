// Choosing a parent among the `size` individuals from `first` on.
#ifndef GF_EVOLVE_SELECTION_CL
#define GF_EVOLVE_SELECTION_CL
#include "evolve/random.cl"
#include "evolve/state.cl"

typedef struct {
  const GF_GLOBAL real* fitness;
  const GF_GLOBAL GenerationStats* stats;
  const GF_GLOBAL i64* ranking;  // each island's individuals, fittest first; or null
  int first;
  int size;
} Island;

GF_FN int fitter_of(Island island, int a, int b) {
  return is_fitter(island.fitness[b], island.fitness[a]) ? b : a;
}

// A mate at random. Under crowding, selection happens when a child competes with its first parent
// (after Mahfoud 1992).
GF_FN int select_crowding(Random* r, Island island) {
  return island.first + draw_below(r, island.size);
}

// The best of three.
GF_FN int select_tournament(Random* r, Island island) {
  const int a = island.first + draw_below(r, island.size);
  const int b = island.first + draw_below(r, island.size);
  const int c = island.first + draw_below(r, island.size);
  const real of_a = island.fitness[a], of_b = island.fitness[b], of_c = island.fitness[c];
  const int b_leads = is_fitter(of_b, of_a);
  return is_fitter(of_c, b_leads ? of_b : of_a) ? c : b_leads ? b : a;
}

// The better of two different individuals has exactly the chances of linear ranking, with no sort
// (Goldberg and Deb 1991).
GF_FN int select_rank(Random* r, Island island) {
  const int a = draw_below(r, island.size);
  return fitter_of(island, island.first + a, island.first + draw_other(r, island.size, a));
}

// Each rank has three quarters of the chance of the one before (Michalewicz 1996, 4.1).
GF_FN int select_nonlinear_rank(Random* r, Island island) {
  const int rank = (int)(log(draw_unit(r)) / log((real)0.75f));
  return (int)island.ranking[island.first + rank % island.size];
}

// In proportion to the fitness above the worst finite one, by stochastic acceptance (Lipowski and
// Lipowska 2012). Only a population that a few individuals dominate runs out of tries.
GF_FN int select_roulette(Random* r, Island island) {
  if (island.stats->count == 0) return select_rank(r, island);
  const real worst = island.stats->worst_finite;
  const real spread = island.stats->best - worst;
  for (int tries = 0; tries < 1000; ++tries) {
    const int chosen = island.first + draw_below(r, island.size);
    if (island.fitness[chosen] - worst >= spread * draw_unit(r)) return chosen;
  }
  return island.stats->best_at;
}

#endif
