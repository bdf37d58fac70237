// The F distribution: df1 F / df2 is the odds of a beta variable with shapes df1 / 2 and df2 / 2.
// With one infinite degree of freedom, F or 1 / F is a gamma variable of mean 1.

#include "distributions/beta.cl"
#include "distributions/gamma.cl"

GF_CALLED_FN real gf_log_df_limit(real x, real df1, real df2) {
  if (df1 == df2) return gf_point_mass(x == 1, 1);
  real a = 0.5 * fmin(df1, df2), z = a * (df1 < df2 ? x : 1 / x);
  if (z == GF_INF) return -GF_INF;
  return gf_log_poisson(a, z, log(z), gf_poisson_term(a)) + log(a) - log(x);
}

// `term` is gf_binomial_term(df1 / 2, df2 / 2), and `log_weight` is gf_f_log_weight(df1, df2).
GF_FN real gf_df(real x, real df1, real df2, int give_log, real term, real log_weight) {
  if (df1 <= 0 || df2 <= 0) return GF_NAN;
  if (x < 0 || x == GF_INF) return gf_zero(give_log);
  if (x == 0) return df1 == 2 ? gf_one(give_log) : gf_point_mass(df1 < 2, give_log);
  if (df1 + df2 == GF_INF) return gf_from_log(gf_log_df_limit(x, df1, df2), give_log);
  real log_binomial = gf_log_binomial(0.5 * df1, 0.5 * df2, gf_point_of_ratio(x, df1, df2), term);
  return gf_from_log(log_binomial - log(x) + log_weight, give_log);
}

GF_FN real gf_f_log_weight(real df1, real df2) { return -log(2 / df1 + 2 / df2); }

GF_CALLED_FN real gf_pf_limit(real x, real df1, real df2, int lower, int log_p) {
  if (df1 == df2) return x != 1 ? gf_certain(x > 1, lower, log_p) : log_p ? -GF_LN2 : (real)0.5;
  real a = 0.5 * fmin(df1, df2);
  return gf_pgamma(df1 < df2 ? a * x : a / x, a, 1, (df1 < df2) == !!lower, log_p,
                   gf_poisson_term(a));
}

// The last three arguments are those of GfShapes, here and below.
GF_FN real gf_pf(real x, real df1, real df2, int lower, int log_p, real term, real lead_a,
                 real lead_b) {
  if (!(df1 > 0 && df2 > 0) || x != x) return GF_NAN;
  if (x <= 0 || x == GF_INF) return gf_certain(x > 0, lower, log_p);
  if (df1 + df2 == GF_INF) return gf_pf_limit(x, df1, df2, lower, log_p);
  GfShapes shapes = gf_shapes(0.5 * df1, 0.5 * df2, term, lead_a, lead_b);
  return gf_probability(gf_incomplete_beta(shapes, gf_point_of_ratio(x, df1, df2)), lower, log_p);
}

GF_CALLED_FN real gf_qf_limit(real log_tail, real df1, real df2, int lower) {
  if (df1 == df2) return 1;
  real a = 0.5 * fmin(df1, df2);
  real z =
      gf_gamma_quantile(a, log_tail, (df1 < df2) == !!lower, gf_poisson_term(a), gf_lgamma1p(a));
  return df1 < df2 ? z / a : a / z;
}

GF_FN real gf_qf(real p, real df1, real df2, int lower, int log_p, real term, real lead_a,
                 real lead_b) {
  if (!(df1 > 0 && df2 > 0)) return GF_NAN;
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, GF_INF, lower, log_p);
  int below = gf_lower_is_smaller(p, lower, log_p);
  real log_tail = gf_log_tail_of(p, below, lower, log_p);
  if (df1 + df2 == GF_INF) return gf_qf_limit(log_tail, df1, df2, below);
  GfShapes shapes = gf_shapes(0.5 * df1, 0.5 * df2, term, lead_a, lead_b);
  // By way of the square root, because the odds can overflow where F does not.
  real root = gf_exp_root(gf_beta_quantile(shapes, log_tail, below), 0.5) * (sqrt(df2) / sqrt(df1));
  return root * root;
}
