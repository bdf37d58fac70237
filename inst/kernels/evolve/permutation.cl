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

GF_DRAW_GENOME {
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

// Cycle crossover (Oliver, Smith and Holland 1987): `b`, with one cycle of positions from `a`.
GF_CROSSOVER(cross_cycle) {
  for (int g = 0; g < GF_GENES; ++g) child[g] = b[g];
  for (int g = 0; g < GF_GENES; ++g) child[a[g]] |= g << 16;
  const int start = draw_below(r, GF_GENES);
  int g = start;
  do {
    child[g] = (child[g] & ~GF_LOW) | a[g];
    g = child[b[g]] >> 16;
  } while (g != start);
  clear_table(child);
}

// Position-based crossover (Syswerda 1991): random positions keep the value that `a` has, and the
// other values fill the rest in the order that `b` has.
GF_CROSSOVER(cross_position) {
  for (int g = 0; g < GF_GENES; ++g) child[g] = draw_bits(r) >> 31 << 16;
  for (int g = 0, from = 0; g < GF_GENES; ++g) {
    if (child[a[g]] > GF_LOW) {
      child[g] |= a[g];
    } else {
      while (child[b[from]] > GF_LOW) ++from;
      child[g] |= b[from++];
    }
  }
  clear_table(child);
}

// Two positions in order, which differ if they can.
GF_FN void draw_ends(Random* r, int* first, int* last) {
  const int one = draw_below(r, GF_GENES);
  const int two = draw_other(r, GF_GENES, one);
  *first = min(one, two);
  *last = max(one, two);
}

GF_FN void reverse_genes(GF_CHILD Gene* child, int first, int last) {
  for (; first < last; ++first, --last) swap_genes(child, first, last);
}

// Moves the first `count` genes of a stretch to its end.
GF_FN void rotate_genes(GF_CHILD Gene* child, int first, int last, int count) {
  reverse_genes(child, first, first + count - 1);
  reverse_genes(child, first + count, last);
  reverse_genes(child, first, last);
}

#define GF_STRETCH_MUTATION(name, change) \
  GF_MUTATION(name) {                     \
    int first, last;                      \
    draw_ends(r, &first, &last);          \
    change;                               \
  }

GF_FN void shuffle_genes(Random* r, GF_CHILD Gene* child, int first, int last) {
  for (int g = first + 1; g <= last; ++g)
    swap_genes(child, g, first + draw_below(r, g - first + 1));
}

GF_STRETCH_MUTATION(mutate_swap, swap_genes(child, first, last))
GF_STRETCH_MUTATION(mutate_inversion, reverse_genes(child, first, last))
GF_STRETCH_MUTATION(mutate_scramble, shuffle_genes(r, child, first, last))
GF_STRETCH_MUTATION(mutate_insertion,
                    rotate_genes(child, first, last, draw_bits(r) & 1 ? 1 : last - first))
GF_STRETCH_MUTATION(mutate_displacement,
                    rotate_genes(child, first, last, 1 + draw_below(r, last - first)))
