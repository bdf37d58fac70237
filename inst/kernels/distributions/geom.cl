// The geometric distribution. `log_fail` is log1p(-prob).

#include "distributions/counts.cl"

GF_FN real gf_dgeom(real x, real prob, int give_log, real log_prob, real log_fail, int* flags) {
  if (!(prob > 0 && prob <= 1)) return GF_NAN;
  if (!gf_is_count(x, flags)) return gf_zero(give_log);
  real log_failures = gf_log_power(rint(x), log_fail);
  return give_log ? log_prob + log_failures : prob * exp(log_failures);
}

GF_FN real gf_pgeom(real q, real prob, int lower, int log_p, real log_fail) {
  if (!(prob > 0 && prob <= 1)) return GF_NAN;
  if (q < 0) return gf_certain(0, lower, log_p);
  return gf_from_log_tail((gf_count_floor(q) + 1) * log_fail, 0, lower, log_p);
}

GF_FN real gf_qgeom(real p, real prob, int lower, int log_p, real log_fail) {
  if (!(prob > 0 && prob <= 1 && gf_is_probability(p, log_p))) return GF_NAN;
  if (prob == 1) return 0;
  // The margin keeps a probability computed at a count from landing on the next one.
  real trials = gf_log_tail_of(p, 0, lower, log_p) / log_fail;
  return fmax((real)0, ceil(trials * (1 - 2 * GF_EPSILON) - 1 - GF_BY_PRECISION(1e-12, 1e-4)));
}
