// Operators for permutations of 0, 1, 2 ... bounds[0] is the value that 0 stands for.
//
// Genes are below 2^15, so a crossover keeps a table by value in the high half of the child's
// words.
#include "evolve/genes.cl"

#define GF_VALUE_OF(gene) ((gene) + bounds[0])
#define GF_LOW 0xffff

GF_FN void swap_genes(GF_CHILD Gene* child, int i, int j) {
  const Gene held = child[i];
  child[i] = child[j];
  child[j] = held;
}

GF_GENOME_OPERATOR(draw_genome) {
  for (int g = 0; g < GF_GENES; ++g) {
    child[g] = g;
    swap_genes(child, g, draw_below(r, g + 1));
  }
}

// Starts the child with a random stretch of `a`. The table then gives, for each value in the
// stretch, its position plus one.
GF_FN void take_stretch(Random* r, GF_CHILD Gene* child, const GF_PARENT Gene* a, int* first,
                        int* last) {
  const int one = draw_below(r, GF_GENES);
  const int two = draw_below(r, GF_GENES);
  *first = min(one, two);
  *last = max(one, two);
  for (int g = 0; g < GF_GENES; ++g) child[g] = 0;
  for (int g = *first; g <= *last; ++g) {
    child[g] |= a[g];
    child[a[g]] |= (g + 1) << 16;
  }
}

GF_FN void clear_table(GF_CHILD Gene* child) {
  for (int g = 0; g < GF_GENES; ++g) child[g] &= GF_LOW;
}

// Order crossover (Davis 1985): the other values follow the stretch in the order that `b` has.
GF_CROSSOVER(cross_order) {
  int first, last;
  take_stretch(r, child, a, &first, &last);
  int to = last;
  for (int turn = 0, from = last; turn < GF_GENES; ++turn) {
    from = from + 1 < GF_GENES ? from + 1 : 0;
    if (child[b[from]] > GF_LOW) continue;
    to = to + 1 < GF_GENES ? to + 1 : 0;
    child[to] |= b[from];
  }
  clear_table(child);
}

// Partially mapped crossover (Goldberg and Lingle 1985): the other positions keep the value that
// `b` has, or where that is taken, the one that it displaced.
GF_CROSSOVER(cross_pmx) {
  int first, last;
  take_stretch(r, child, a, &first, &last);
  for (int g = 0; g < GF_GENES; ++g) {
    if (g >= first && g <= last) continue;
    Gene value = b[g];
    while (child[value] > GF_LOW) value = b[(child[value] >> 16) - 1];
    child[g] |= value;
  }
  clear_table(child);
}

GF_GENOME_OPERATOR(mutate_swap) {
  const int one = draw_below(r, GF_GENES);
  swap_genes(child, one, draw_other(r, GF_GENES, one));
}

GF_GENOME_OPERATOR(mutate_inversion) {
  const int one = draw_below(r, GF_GENES);
  const int two = draw_other(r, GF_GENES, one);
  for (int i = min(one, two), j = max(one, two); i < j; ++i, --j) swap_genes(child, i, j);
}
