// The gamma distribution, which with scale 2 is chi-squared.

#include "distributions/invert.cl"

// The density is a Poisson probability of this count. Below 1, shape - 1 would lose digits.
GF_FN real gf_gamma_count(real shape) { return shape < 1 ? shape : shape - 1; }

// `term` is gf_poisson_term(gf_gamma_count(shape)).
GF_FN real gf_dgamma(real x, real shape, real scale, int give_log, real inverse_scale,
                     real log_scale, real term, real log_shape) {
  if (shape < 0 || scale <= 0) return GF_NAN;
  if (x < 0) return gf_zero(give_log);
  if (shape == 0 || (x == 0 && shape < 1)) return gf_point_mass(x == 0, give_log);
  real z = gf_divide_by(x, scale, inverse_scale);
  if (!gf_finite(z) || shape == GF_INF || scale == GF_INF) return gf_zero(give_log);
  real log_z = z >= GF_REAL_MIN ? log(z) : log(x) - log_scale;
  if (shape < 1) {
    return gf_from_log(fma(shape - 1, log_z, log_shape - term - log_scale) - z, give_log);
  }
  return gf_from_log(gf_log_poisson(shape - 1, z, log_z, term) - log_scale, give_log);
}

// `term` is gf_poisson_term(shape), here and below.
GF_FN real gf_pgamma(real x, real shape, real scale, int lower, int log_p, real term) {
  real z = x / scale;
  if (!(shape >= 0) || scale <= 0 || z != z) return GF_NAN;
  if (z <= 0 || z == GF_INF || shape == 0) return gf_certain(z > 0, lower, log_p);
  if (shape == GF_INF) return gf_certain(0, lower, log_p);
  return gf_probability(gf_incomplete_gamma(shape, z, term), lower, log_p);
}

GF_FN real gf_qgamma(real p, real shape, real scale, int lower, int log_p, real term,
                     real log_factorial) {
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, GF_INF, lower, log_p);
  if (!(shape >= 0) || scale <= 0) return GF_NAN;
  if (shape == 0 || shape == GF_INF) return shape;
  int below = gf_lower_is_smaller(p, lower, log_p);
  real log_tail = gf_log_tail_of(p, below, lower, log_p);
  return scale * gf_gamma_quantile(shape, log_tail, below, term, log_factorial);
}
