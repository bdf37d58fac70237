// Operators for real genomes. `bounds` has the lower and the upper bound of each gene in turn.
#include "evolve/genes.cl"

#define GF_VALUE_OF(gene) (gene)
#define GF_LOWER(g) bounds[2 * (g)]
#define GF_UPPER(g) bounds[2 * (g) + 1]
#define GF_WITHIN(x, g) clamp_gene(x, GF_LOWER(g), GF_UPPER(g))

GF_FN real clamp_gene(real x, real lower, real upper) {
  const real below = x <= upper ? x : upper;
  return x < lower ? lower : below;
}

GF_FN real draw_gene(Random* r, int g, const GF_GLOBAL real* bounds) {
  const real x = fma(draw_unit(r), GF_UPPER(g) - GF_LOWER(g), GF_LOWER(g));
  return GF_WITHIN(x, g);
}

GF_GENOME_OPERATOR(draw_genome) {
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

// Simulated binary crossover with index 2 (Deb and Agrawal 1995).
GF_CROSSOVER(cross_sbx) {
  for (int g = 0; g < GF_GENES; ++g) {
    const real u = draw_unit(r);
    const real spread = cbrt(u <= 0.5f ? 2 * u : 1 / (2 - 2 * u));
    const real x = fma((1 + (draw_bits(r) & 1 ? spread : -spread)) / 2, b[g] - a[g], a[g]);
    child[g] = GF_WITHIN(x, g);
  }
}

GF_GENOME_OPERATOR(mutate_uniform) {
  const int g = draw_below(r, GF_GENES);
  child[g] = draw_gene(r, g, bounds);
}

GF_FN void shift_gene(Random* r, GF_CHILD Gene* child, real share, const GF_GLOBAL real* bounds) {
  const int g = draw_below(r, GF_GENES);
  const real x = fma(share, GF_UPPER(g) - GF_LOWER(g), child[g]);
  child[g] = GF_WITHIN(x, g);
}

// The deviation is between a quarter and 1/4096 of the gene's range, uniform in its logarithm.
GF_GENOME_OPERATOR(mutate_gaussian) {
  const real deviation = exp2(-2 - 10 * draw_unit(r));
  const real radius = sqrt(-2 * log(draw_unit(r)));
  shift_gene(r, child, deviation * radius * cospi(2 * draw_unit(r)), bounds);
}

// With index 20 (Deb and Goyal 1996).
GF_GENOME_OPERATOR(mutate_polynomial) {
  const real size = 1 - pow(draw_unit(r), (real)1 / 21);
  shift_gene(r, child, draw_bits(r) & 1 ? size : -size, bounds);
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
