// The beta distribution.

#include "distributions/invert.cl"

// With a shape of 0 or Inf the mass sits at 0, 1/2 or 1; shapes of 0 and 0 share it between the
// ends.
GF_FN int gf_beta_is_degenerate(real a, real b) { return !(fmin(a, b) > 0 && a + b < GF_INF); }

GF_FN real gf_beta_atom(real a, real b) { return a == b ? (real)0.5 : a < b ? 0 : 1; }

// Whether the density's textbook formula is free of cancellation.
GF_FN int gf_dbeta_is_direct(real a, real b) {
  return fmin(a, b) <= 2 || a + b < GF_SADDLE_MIN + 3;
}

GF_CALLED_FN real gf_dbeta_constant(real a, real b) {
  if (gf_dbeta_is_direct(a, b)) return -gf_lbeta(a, b);
  return log(a + b - 1) + gf_binomial_term(a - 1, b - 1);
}

GF_FN real gf_dbeta(real x, real a, real b, int give_log, real constant_term) {
  if (a < 0 || b < 0) return GF_NAN;
  if (x < 0 || x > 1) return gf_zero(give_log);
  if (gf_beta_is_degenerate(a, b)) {
    return gf_point_mass(a + b == 0 ? x == 0 || x == 1 : x == gf_beta_atom(a, b), give_log);
  }
  GfPoint p = gf_point_at(x);
  real varying = gf_dbeta_is_direct(a, b)
                     ? gf_log_power(a - 1, p.log_x) + gf_log_power(b - 1, p.log_y)
                     : -gf_binomial_deviance(a - 1, b - 1, p);
  return gf_from_log(varying + constant_term, give_log);
}

// Degenerate shapes at or beyond the ends. `table` has the running R's probabilities, as two bits
// of halves: for x below 0, at 0, at 1 and above 1, with the mass at both ends, at 0, 1 and 1/2.
GF_FN real gf_pbeta_outside(real x, real a, real b, int lower, int log_p, u32 table) {
  const int mass = a + b == 0 ? 0 : a < b ? 1 : a > b ? 2 : 3;
  const int halves = (table >> 2 * (4 * mass + (x >= 0) + (x >= 1) + (x > 1))) & 3;
  return halves != 1 ? gf_certain(halves == 2, lower, log_p) : log_p ? -GF_LN2 : (real)0.5;
}

// `term` and the leads are those of GfShapes, here and below.
GF_FN real gf_pbeta(real x, real a, real b, int lower, int log_p, real term, real lead_a,
                    real lead_b, u32 table) {
  if (!(a >= 0 && b >= 0) || x != x) return GF_NAN;
  if (x <= 0 || x >= 1) {
    return gf_beta_is_degenerate(a, b) ? gf_pbeta_outside(x, a, b, lower, log_p, table)
                                       : gf_certain(x >= 1, lower, log_p);
  }
  if (a + b == 0) return log_p ? -GF_LN2 : (real)0.5;
  if (gf_beta_is_degenerate(a, b)) return gf_certain(x >= gf_beta_atom(a, b), lower, log_p);
  GfShapes shapes = gf_shapes(a, b, term, lead_a, lead_b);
  return gf_probability(gf_incomplete_beta(shapes, gf_point_at(x)), lower, log_p);
}

GF_FN real gf_qbeta(real p, real a, real b, int lower, int log_p, real term, real lead_a,
                    real lead_b) {
  if (!(a >= 0 && b >= 0)) return GF_NAN;
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, 1, lower, log_p);
  int below = gf_lower_is_smaller(p, lower, log_p);
  real log_tail = gf_log_tail_of(p, below, lower, log_p);
  if (a == b && log_tail == -GF_LN2) return 0.5;
  if (a + b == 0) return below ? 0 : 1;
  if (gf_beta_is_degenerate(a, b)) return gf_beta_atom(a, b);
  GfRoot root = gf_beta_quantile(gf_shapes(a, b, term, lead_a, lead_b), log_tail, below);
  real odds = gf_exp_root(root, root.u < 0 ? 1 : -1);
  return root.u < 0 ? odds / (1 + odds) : 1 - odds / (1 + odds);
}
