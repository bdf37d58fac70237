// Operators for binary genomes.
#include "evolve/genes.cl"

#define GF_VALUE_OF(gene) ((real)(gene))

GF_DRAW_GENOME {
  for (int g = 0; g < GF_GENES; ++g) child[g] = draw_bits(r) >> 31;
}

// One bit, and then others for as long as a coin shows heads: under a tight constraint only an
// exchange of bits can gain.
GF_MUTATION(mutate_flip) {
  u32 coins = draw_bits(r) >> 1;
  do {
    child[draw_below(r, GF_GENES)] ^= 1;
  } while ((coins >>= 1) & 1);
}
