// The logistic distribution.

#include "distributions/tails.cl"
#include "math/divide.cl"

GF_FN real gf_dlogis(real x, real location, real scale, int give_log, real inverse_scale,
                     real log_scale) {
  if (scale <= 0) return GF_NAN;
  real z = fabs(gf_divide_by(x - location, scale, inverse_scale));
  real odds = exp(-z);
  real square = (1 + odds) * (1 + odds);
  return give_log ? -(z + log_scale + log(square)) : odds / (scale * square);
}

GF_FN real gf_plogis(real x, real location, real scale, int lower, int log_p, real inverse_scale) {
  if (scale <= 0) return GF_NAN;
  real z = gf_divide_by(lower ? x - location : location - x, scale, inverse_scale);
  return log_p ? (z < 0 ? z : 0) - log1p(exp(-fabs(z))) : 1 / (1 + exp(-z));
}

GF_FN real gf_qlogis(real p, real location, real scale, int lower, int log_p) {
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, -GF_INF, GF_INF, lower, log_p);
  if (scale < 0) return GF_NAN;
  real logit = log_p ? p - gf_log1mexp(p) : log(p / (1 - p));
  return location + scale * (lower ? logit : -logit);
}
