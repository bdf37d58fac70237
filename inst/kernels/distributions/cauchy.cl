// The Cauchy distribution.

#include "distributions/tails.cl"
#include "math/divide.cl"

GF_FN real gf_dcauchy(real x, real location, real scale, int give_log, real inverse_scale) {
  if (scale <= 0) return GF_NAN;
  real z = gf_divide_by(x - location, scale, inverse_scale);
  real inverse = GF_PI * scale * (1 + z * z);
  if (!give_log) return 1 / inverse;
  if (inverse == GF_INF && fabs(z) > 1 / GF_EPSILON) return -log(GF_PI * scale) - 2 * log(fabs(z));
  return -log(inverse);
}

GF_FN real gf_pcauchy(real x, real location, real scale, int lower, int log_p, real inverse_scale) {
  if (scale <= 0) return GF_NAN;
  real z = gf_divide_by(lower ? x - location : location - x, scale, inverse_scale);
  real tail = atan(1 / fabs(z)) * (1 / GF_PI);
  if (log_p) return z > 0 ? log1p(-tail) : log(tail);
  return z > 0 ? 1 - tail : tail;
}

GF_FN real gf_qcauchy(real p, real location, real scale, int lower, int log_p) {
  if (scale < 0 || scale == GF_INF || !gf_is_probability(p, log_p)) return GF_NAN;
  if (scale == 0) return location;
  int below = gf_lower_is_smaller(p, lower, log_p);
  real tail = fabs(gf_tail_of(p, below, lower, log_p));
  real cotangent = cospi(tail) / sinpi(tail);
  return location + scale * (below ? -cotangent : cotangent);
}
