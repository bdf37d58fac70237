// The negative binomial distribution, by `prob` or by its mean `mu`. Either way the operation
// table prepares the point's `fail` = 1 - prob and both logarithms.

#include "distributions/incomplete-beta.cl"
#include "distributions/pois.cl"

// part / (part + other), and its logarithm.
GF_FN real gf_share(real part, real other) { return part / (part + other); }

GF_FN real gf_log_share(real part, real other) {
  real odds = other / part;
  return odds < GF_INF ? -log1p(odds) : log(part) - log(other);
}

// `log_factorial` and `remainder` are the two forms of gf_factorial_term() for the size.
GF_FN real gf_nbinom_mass(real x, real size, GfPoint point, int give_log, real log_factorial,
                          real remainder, int* flags) {
  if (!gf_is_count(x, flags)) return gf_zero(give_log);
  real k = rint(x), n = size + k;
  if (size == 0 || point.log_y == -GF_INF) return k == 0 ? gf_one(give_log) : gf_zero(give_log);
  if (size == GF_INF || point.log_x == -GF_INF) return gf_zero(give_log);
  if (k == 0) return gf_from_log(size * point.log_x, give_log);
  real term = gf_poisson_term(n) - gf_factorial_term(k, n) -
              (n < GF_SADDLE_MIN ? log_factorial : remainder);
  return gf_from_log(gf_log_binomial(size, k, point, term) + gf_log_share(size, k), give_log);
}

// For a finite count and a finite size > 0.
GF_CALLED_FN real gf_nbinom_tail(real k, real size, GfPoint point, int lower, int log_p) {
  GfShapes shapes =
      gf_shapes(size, k + 1, gf_binomial_term(size, k + 1), gf_series_lead(size, k + 1), 0);
  return gf_probability(gf_incomplete_beta(shapes, point), lower, log_p);
}

GF_FN real gf_nbinom_probability(real q, real size, GfPoint point, int lower, int log_p) {
  if (!(q >= 0 && q < GF_INF) || size == 0) return gf_certain(q >= 0, lower, log_p);
  return gf_nbinom_tail(gf_count_floor(q), size, point, lower, log_p);
}

GF_CALLED_FN real gf_nbinom_quantile(real p, real size, GfPoint point, int lower, int log_p) {
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, GF_INF, lower, log_p);
  if (size == GF_INF || point.log_x == -GF_INF) return GF_NAN;
  real mean = size * point.y / point.x;
  GfSearch search =
      gf_search(p, lower, log_p, mean, sqrt(mean / point.x), (1 + point.y) / point.x, GF_INF);
  for (int i = 0; i < GF_MAX_PROBES; i++) {
    if (!gf_search_advance(&search, gf_nbinom_tail(search.k, size, point, lower, 1))) break;
  }
  return search.answer;
}

GF_FN real gf_dnbinom(real x, real size, real prob, int give_log, real log_prob, real log_fail,
                      real log_factorial, real remainder, int* flags) {
  if (!(prob > 0 && prob <= 1 && size >= 0)) return GF_NAN;
  GfPoint point = gf_point(prob, 1 - prob, log_prob, log_fail);
  return gf_nbinom_mass(x, size, point, give_log, log_factorial, remainder, flags);
}

GF_FN real gf_pnbinom(real q, real size, real prob, int lower, int log_p, real log_prob,
                      real log_fail) {
  if (!(prob > 0 && prob <= 1 && size >= 0 && size < GF_INF)) return GF_NAN;
  return gf_nbinom_probability(q, size, gf_point(prob, 1 - prob, log_prob, log_fail), lower, log_p);
}

GF_FN real gf_qnbinom(real p, real size, real prob, int lower, int log_p, real log_prob,
                      real log_fail) {
  if (prob == 0 && size == 0) return 0;
  if (!(prob > 0 && prob <= 1 && size >= 0)) return GF_NAN;
  if (prob == 1 || size == 0) return 0;
  return gf_nbinom_quantile(p, size, gf_point(prob, 1 - prob, log_prob, log_fail), lower, log_p);
}

GF_FN real gf_dnbinom_mu(real x, real size, real mu, int give_log, real prob, real fail,
                         real log_prob, real log_fail, real log_factorial, real remainder,
                         int* flags) {
  if (!(mu >= 0 && size >= 0)) return GF_NAN;
  if (size == GF_INF) return gf_dpois(x, mu, give_log, log(mu), flags);
  GfPoint point = gf_point(prob, fail, log_prob, log_fail);
  return gf_nbinom_mass(x, size, point, give_log, log_factorial, remainder, flags);
}

GF_FN real gf_pnbinom_mu(real q, real size, real mu, int lower, int log_p, real prob, real fail,
                         real log_prob, real log_fail) {
  if (!(mu >= 0 && mu < GF_INF && size >= 0)) return GF_NAN;
  if (size == GF_INF) return gf_ppois(q, mu, lower, log_p);
  return gf_nbinom_probability(q, size, gf_point(prob, fail, log_prob, log_fail), lower, log_p);
}

GF_FN real gf_qnbinom_mu(real p, real size, real mu, int lower, int log_p, real prob, real fail,
                         real log_prob, real log_fail) {
  if (size == GF_INF) return gf_qpois(p, mu, lower, log_p);
  if (mu == 0 || size == 0) return 0;
  if (!(mu > 0 && size > 0)) return GF_NAN;
  return gf_nbinom_quantile(p, size, gf_point(prob, fail, log_prob, log_fail), lower, log_p);
}
