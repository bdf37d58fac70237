// Single real genes. `bounds` has the lower and the upper bound of each gene in turn.
#ifndef GF_EVOLVE_REAL_GENES_CL
#define GF_EVOLVE_REAL_GENES_CL
#include "evolve/random.cl"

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

// How far simulated binary crossover puts a child from the middle of its parents, in half their
// distance (Deb and Agrawal 1995).
GF_FN real draw_sbx_spread(Random* r, int index) {
  const real u = draw_unit(r);
  const real base = u <= 0.5f ? 2 * u : 1 / (2 - 2 * u);
  return index == 2 ? cbrt(base) : pow(base, (real)1 / (index + 1));
}

// Polynomial mutation with index 20, as a share of the gene's range (Deb and Goyal 1996).
GF_FN real draw_polynomial_shift(Random* r) {
  const real size = 1 - pow(draw_unit(r), (real)1 / 21);
  return draw_bits(r) & 1 ? size : -size;
}

#endif
