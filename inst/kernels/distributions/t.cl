// Student's t distribution: t^2 / (df + t^2) has the beta distribution with shapes 1/2 and df / 2.

#include "distributions/invert.cl"

// log(dt(0, df)).
GF_FN real gf_dt_constant(real df) {
  return df == GF_INF ? -GF_LOG_SQRT_2PI : -gf_lbeta(0.5, 0.5 * df) - 0.5 * log(df);
}

GF_FN real gf_dt(real x, real df, int give_log, real inverse_df, real constant_term) {
  if (df <= 0) return GF_NAN;
  if (df == GF_INF) return gf_from_log(constant_term - 0.5 * x * x, give_log);
  real odds = x * inverse_df * x;
  real log_base = odds < GF_INF ? log1p(odds) : 2 * log(fabs(x)) - log(df);
  return gf_from_log(constant_term - 0.5 * (df + 1) * log_base, give_log);
}

// The last three arguments are those of GfShapes for 1/2 and df / 2, here and below.
GF_FN real gf_pt(real x, real df, int lower, int log_p, real term, real lead_a, real lead_b) {
  if (!(df > 0) || x != x) return GF_NAN;
  if (df == GF_INF) return gf_pnorm_edge(x, 0, 1, lower, log_p);
  GfTail tail = gf_incomplete_beta(gf_shapes(0.5, 0.5 * df, term, lead_a, lead_b),
                                   gf_point_of_ratio(fabs(x), fabs(x), df));
  if (log_p && (x < 0) == !!lower) return gf_probability(tail, 0, 1) - GF_LN2;
  real outer = 0.5 * gf_probability(tail, 0, 0);
  if (log_p) return log1p(-outer);
  return (x < 0) == !!lower ? outer : 1 - outer;
}

GF_FN real gf_qt(real p, real df, int lower, int log_p, real term, real lead_a, real lead_b) {
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, -GF_INF, GF_INF, lower, log_p);
  if (!(df > 0)) return GF_NAN;
  if (df == GF_INF) return gf_normal_quantile(p, lower, log_p);
  int below = gf_lower_is_smaller(p, lower, log_p);
  // The probability that |t| exceeds the quantile, stated as p is.
  real both =
      log_p ? gf_log_tail_of(p, below, lower, 1) + GF_LN2 : 2 * gf_tail_of(p, below, lower, 0);
  if (both >= gf_one(log_p)) return 0;
  int inner = gf_lower_is_smaller(both, 0, log_p);
  GfRoot root = gf_beta_quantile(gf_shapes(0.5, 0.5 * df, term, lead_a, lead_b),
                                 gf_log_tail_of(both, inner, 0, log_p), inner);
  // In two halves, because the odds' root can overflow where t does not.
  real factor = gf_exp_root(root, 0.25);
  real size = factor * sqrt(df) * factor;
  return below ? -size : size;
}
