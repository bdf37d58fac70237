// Operators for real genomes.
#include "evolve/genes.cl"
#include "evolve/real-genes.cl"

#define GF_VALUE_OF(gene) (gene)
#define GF_REAL_GENES

GF_DRAW_GENOME {
#pragma unroll 1
  for (int g = 0; g < GF_GENES; ++g) child[g] = draw_gene(r, g, bounds);
}

// BLX-0.5 (Eshelman and Schaffer 1993): uniform on the parents' interval, widened by half each way.
#define GF_BLEND_SHARE fma(draw_unit(r), (real)2, (real)-0.5f)
GF_CROSSOVER(cross_blend) {
  for (int g = 0; g < GF_GENES; ++g) {
    const real x = fma(GF_BLEND_SHARE, b[g] - a[g], a[g]);
    child[g] = GF_WITHIN(x, g);
  }
}

// Half of the children are blends. The others lie on the line through their parents, mostly beyond
// the fitter one, `a`, which lets a population follow a curved valley (after Wright 1991).
GF_CROSSOVER(cross_blend_line) {
  const int on_line = draw_bits(r) & 1;
  const real along = fma(draw_unit(r), (real)2.25f, (real)-1.5f);
  for (int g = 0; g < GF_GENES; ++g) {
    const real blend = GF_BLEND_SHARE;
    const real x = fma(on_line ? along : blend, b[g] - a[g], a[g]);
    child[g] = GF_WITHIN(x, g);
  }
}

GF_CROSSOVER(cross_sbx) {
  for (int g = 0; g < GF_GENES; ++g) {
    const real spread = draw_sbx_spread(r, 2);
    const real x = fma((1 + (draw_bits(r) & 1 ? spread : -spread)) / 2, b[g] - a[g], a[g]);
    child[g] = GF_WITHIN(x, g);
  }
}

// A point between the parents (Michalewicz 1996, 6.2).
GF_CROSSOVER(cross_arithmetic) {
  const real share = draw_unit(r);
  for (int g = 0; g < GF_GENES; ++g) child[g] = GF_WITHIN(fma(share, b[g] - a[g], a[g]), g);
}

GF_CROSSOVER(cross_local_arithmetic) {
  for (int g = 0; g < GF_GENES; ++g) child[g] = GF_WITHIN(fma(draw_unit(r), b[g] - a[g], a[g]), g);
}

// Laplace crossover with scale 0.15 (Deep and Thakur 2007), about either parent.
GF_CROSSOVER(cross_laplace) {
  const int about_a = draw_bits(r) & 1;
  for (int g = 0; g < GF_GENES; ++g) {
    const real size = 0.15f * log(draw_unit(r));
    const real x = fma(draw_bits(r) & 1 ? size : -size, b[g] - a[g], about_a ? a[g] : b[g]);
    child[g] = GF_WITHIN(x, g);
  }
}

GF_MUTATION(mutate_uniform) {
  const int g = draw_below(r, GF_GENES);
  child[g] = draw_gene(r, g, bounds);
}

GF_FN void shift_gene(Random* r, GF_CHILD Gene* child, real share, const GF_GLOBAL real* bounds) {
  const int g = draw_below(r, GF_GENES);
  const real x = fma(share, GF_UPPER(g) - GF_LOWER(g), child[g]);
  child[g] = GF_WITHIN(x, g);
}

// The deviation is between a quarter and 1/4096 of the gene's range, uniform in its logarithm.
GF_MUTATION(mutate_gaussian) {
  const real deviation = exp2(-2 - 10 * draw_unit(r));
  const real radius = sqrt(-2 * log(draw_unit(r)));
  shift_gene(r, child, deviation * radius * cospi(2 * draw_unit(r)), bounds);
}

GF_MUTATION(mutate_polynomial) { shift_gene(r, child, draw_polynomial_shift(r), bounds); }

// Moves a gene towards a bound, by steps that shrink as the search goes on (Michalewicz 1996, 6.2).
GF_MUTATION(mutate_nonuniform) {
  const int g = draw_below(r, GF_GENES);
  const real share = 1 - pow(draw_unit(r), (1 - elapsed) * (1 - elapsed));
  const real x = fma(share, bounds[2 * g + (draw_bits(r) & 1)] - child[g], child[g]);
  child[g] = GF_WITHIN(x, g);
}

// Power mutation with index 10 (Deep and Thakur 2007). The farther bound is the likelier goal.
GF_MUTATION(mutate_power) {
  const int g = draw_below(r, GF_GENES);
  const int rises = child[g] - GF_LOWER(g) < draw_unit(r) * (GF_UPPER(g) - GF_LOWER(g));
  const real x = fma(pow(draw_unit(r), (real)10), bounds[2 * g + rises] - child[g], child[g]);
  child[g] = GF_WITHIN(x, g);
}

// DE/rand/1/bin (Storn and Price 1997). A gene that leaves its range goes half-way to the bound.
// A NaN `step` is drawn anew for each trial, and so is a NaN `rate`: low, which suits separable
// problems, or high, which suits curved valleys.
GF_FN void differential_trial(Random* r, GF_CHILD Gene* child, const GF_GLOBAL Gene* island,
                              int size, int place, real rate, real step,
                              const GF_GLOBAL real* bounds) {
  // Each later pick skips the earlier ones, counting on from `place`.
  const int one = draw_below(r, size - 1);
  int two = draw_below(r, size - 2);
  two += two >= one;
  int three = draw_below(r, size - 3);
  three += three >= min(one, two);
  three += three >= max(one, two);
#define GF_MEMBER(pick) (island + (i64)((place + 1 + (u32)(pick)) % (u32)size) * GF_GENES)
  const GF_GLOBAL Gene* base = GF_MEMBER(one);
  const GF_GLOBAL Gene* from = GF_MEMBER(two);
  const GF_GLOBAL Gene* to = GF_MEMBER(three);
  const GF_GLOBAL Gene* target = island + (i64)place * GF_GENES;

  if (step != step) step = 0.3f + 0.6f * draw_unit(r);
  if (rate != rate) rate = draw_bits(r) & 1 ? 0.1f : 0.95f;
  const int forced = draw_below(r, GF_GENES);
  for (int g = 0; g < GF_GENES; ++g) {
    real x = target[g];
    if (draw_unit(r) < rate || g == forced) {
      const real moved = fma(step, to[g] - from[g], base[g]);
      const real inside = GF_WITHIN(moved, g);
      x = moved == inside ? moved : x + (inside - x) / 2;
    }
    child[g] = x;
  }
}
