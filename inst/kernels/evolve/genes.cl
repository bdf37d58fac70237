// Crossovers that only choose between genes, for real and binary genomes.
//
// Every crossover makes one child, of which `a` is the fitter parent, and gives a copy when both
// parents are the same.
#include "evolve/random.cl"

#define GF_CROSSOVER(name)                                                  \
  GF_FN void name(Random* r, GF_CHILD Gene* child, const GF_PARENT Gene* a, \
                  const GF_PARENT Gene* b, const GF_GLOBAL real* restrict bounds)
// `elapsed` is the share of the search's generations that have been made.
#define GF_MUTATION(name)                                                                 \
  GF_FN void name(Random* r, GF_CHILD Gene* child, const GF_GLOBAL real* restrict bounds, \
                  real elapsed)
#define GF_DRAW_GENOME \
  GF_FN void draw_genome(Random* r, GF_CHILD Gene* child, const GF_GLOBAL real* restrict bounds)

GF_CROSSOVER(cross_uniform) {
  u32 bits = 0;
  for (int g = 0; g < GF_GENES; ++g, bits >>= 1) {
    if (g % 32 == 0) bits = draw_bits(r);
    child[g] = bits & 1 ? a[g] : b[g];
  }
}

GF_CROSSOVER(cross_one_point) {
  const int cut = 1 + draw_below(r, GF_GENES - 1);
  for (int g = 0; g < GF_GENES; ++g) child[g] = g < cut ? a[g] : b[g];
}
