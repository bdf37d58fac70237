// The binomial distribution. `log_prob` is log(prob) and `log_fail` is log1p(-prob).

#include "distributions/counts.cl"
#include "distributions/incomplete-beta.cl"

// `size_term` is gf_poisson_term(rint(size)).
GF_FN real gf_dbinom(real x, real size, real prob, int give_log, real log_prob, real log_fail,
                     real size_term, int endless_is_nan, int* flags) {
  if (!(prob >= 0 && prob <= 1 && size >= 0) || gf_is_fractional(size)) return GF_NAN;
  real k = rint(x), n = rint(size);
  if (!gf_is_count(x, flags) || k > n) return gf_zero(give_log);
  if (n == GF_INF && endless_is_nan && k > 0 && prob > 0 && prob < 1) return GF_NAN;
  if (n == GF_INF) return prob == 0 && k == 0 ? gf_one(give_log) : gf_zero(give_log);
  GfPoint point = gf_point(prob, 1 - prob, log_prob, log_fail);
  real term = k == 0 || k == n ? 0 : gf_binomial_term_given(k, n - k, size_term);
  return gf_from_log(gf_log_binomial(k, n - k, point, term), give_log);
}

// For 0 <= k < n.
GF_CALLED_FN real gf_binomial_tail(real k, real n, GfPoint point, int lower, int log_p) {
  GfShapes shapes = gf_shapes(k + 1, n - k, gf_binomial_term(k + 1, n - k), 0, 0);
  return gf_probability(gf_incomplete_beta(shapes, point), !lower, log_p);
}

GF_FN real gf_pbinom(real q, real size, real prob, int lower, int log_p, real log_prob,
                     real log_fail, int* flags) {
  if (gf_is_fractional(size)) {
    *flags |= GF_WARN_NON_INTEGER_SIZE;
    return GF_NAN;
  }
  real k = gf_count_floor(q), n = rint(size);
  if (!(prob >= 0 && prob <= 1 && n >= 0 && n < GF_INF) || q != q) return GF_NAN;
  if (q < 0 || k >= n) return gf_certain(q >= 0, lower, log_p);
  return gf_binomial_tail(k, n, gf_point(prob, 1 - prob, log_prob, log_fail), lower, log_p);
}

GF_CALLED_FN real gf_qbinom(real p, real size, real prob, int lower, int log_p, real log_prob,
                            real log_fail) {
  if (!(prob >= 0 && prob <= 1 && size >= 0 && size < GF_INF)) return GF_NAN;
  real n = rint(size);
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, n, lower, log_p);
  if (prob == 0 || prob == 1 || n == 0) return prob * n;
  GfPoint point = gf_point(prob, 1 - prob, log_prob, log_fail);
  GfSearch search = gf_search(p, lower, log_p, n * prob, sqrt(n * prob * point.y), 1 - 2 * prob, n);
  for (int i = 0; i < GF_MAX_PROBES; i++) {
    if (!gf_search_advance(&search, gf_binomial_tail(search.k, n, point, lower, 1))) break;
  }
  return search.answer;
}
