// The Poisson distribution.

#include "distributions/counts.cl"
#include "distributions/incomplete-gamma.cl"

GF_FN real gf_dpois(real x, real lambda, int give_log, real log_lambda, int* flags) {
  if (!(lambda >= 0)) return GF_NAN;
  if (!gf_is_count(x, flags) || lambda == GF_INF) return gf_zero(give_log);
  real k = rint(x);
  return gf_from_log(gf_log_poisson(k, lambda, log_lambda, gf_poisson_term(k)), give_log);
}

// For a finite count and a finite lambda > 0.
GF_CALLED_FN real gf_poisson_tail(real k, real lambda, int lower, int log_p) {
  return gf_probability(gf_incomplete_gamma(k + 1, lambda, gf_poisson_term(k + 1)), !lower, log_p);
}

GF_FN real gf_ppois(real q, real lambda, int lower, int log_p) {
  if (!(lambda >= 0) || q != q) return GF_NAN;
  if (q < 0 || q == GF_INF || lambda == 0) return gf_certain(q >= 0, lower, log_p);
  if (lambda == GF_INF) return gf_certain(0, lower, log_p);
  return gf_poisson_tail(gf_count_floor(q), lambda, lower, log_p);
}

GF_CALLED_FN real gf_qpois(real p, real lambda, int lower, int log_p) {
  if (!(lambda >= 0 && lambda < GF_INF && gf_is_probability(p, log_p))) return GF_NAN;
  if (lambda == 0) return 0;
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, GF_INF, lower, log_p);
  GfSearch search = gf_search(p, lower, log_p, lambda, sqrt(lambda), 1, GF_INF);
  for (int i = 0; i < GF_MAX_PROBES; i++) {
    if (!gf_search_advance(&search, gf_poisson_tail(search.k, lambda, lower, 1))) break;
  }
  return search.answer;
}
