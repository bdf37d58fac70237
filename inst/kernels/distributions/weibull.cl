// The exponential and Weibull distributions, whose upper tail is exp(-hazard).

#include "distributions/tails.cl"
#include "math/divide.cl"

// R turns a rate into a scale first, so a rate of Inf is invalid here as it is there.
GF_FN real gf_dexp(real x, real rate, int give_log, real log_rate) {
  if (rate < 0 || rate == GF_INF) return GF_NAN;
  if (x < 0) return gf_zero(give_log);
  return give_log ? log_rate - x * rate : rate * exp(-x * rate);
}

GF_FN real gf_pexp(real x, real rate, int lower, int log_p) {
  if (rate < 0) return GF_NAN;
  if (x <= 0) return gf_certain(0, lower, log_p);
  return gf_from_log_tail(-x * rate, 0, lower, log_p);
}

GF_FN real gf_qexp(real p, real rate, int lower, int log_p, real scale) {
  if (rate < 0 || !gf_is_probability(p, log_p)) return GF_NAN;
  if (p == gf_certain(0, lower, log_p)) return 0;
  return -scale * gf_log_tail_of(p, 0, lower, log_p);
}

// `height` is shape / scale, on the scale asked for.
GF_FN real gf_dweibull(real x, real shape, real scale, int give_log, real inverse_scale,
                       real height) {
  if (shape <= 0 || scale <= 0) return GF_NAN;
  if (x < 0 || x == GF_INF) return gf_zero(give_log);
  real z = gf_divide_by(x, scale, inverse_scale);
  if (x == 0 && shape < 1) return GF_INF;
  // On the log scale the power may underflow harmlessly, and exp() is much cheaper than pow().
  if (give_log) {
    real log_z = log(z);
    return height + (shape == 1 ? 0 : (shape - 1) * log_z) - exp(shape * log_z);
  }
  real power = pow(z, shape - 1);
  return power == GF_INF && z > 1 ? 0 : height * power * exp(-power * z);
}

GF_FN real gf_weibull_height(real shape, real scale, int give_log) {
  return give_log ? log(shape / scale) : shape / scale;
}

GF_FN real gf_pweibull(real x, real shape, real scale, int lower, int log_p, real inverse_scale) {
  if (shape <= 0 || scale <= 0) return GF_NAN;
  if (x <= 0) return gf_certain(0, lower, log_p);
  real z = gf_divide_by(x, scale, inverse_scale);
  real hazard = pow(z, shape);
  if (lower && log_p && hazard < GF_REAL_MIN) return shape * log(z);
  return gf_from_log_tail(-hazard, 0, lower, log_p);
}

GF_FN real gf_qweibull(real p, real shape, real scale, int lower, int log_p, real inverse_shape) {
  if (shape <= 0 || scale <= 0) return GF_NAN;
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, 0, GF_INF, lower, log_p);
  real hazard = -gf_log_tail_of(p, 0, lower, log_p);
  if (lower && log_p && hazard < GF_REAL_MIN) return scale * exp(p * inverse_shape);
  return scale * pow(hazard, inverse_shape);
}
