// The uniform distribution.

#include "distributions/tails.cl"

// `density` is the value inside the interval, on the scale asked for.
GF_FN real gf_dunif(real x, real low, real high, int give_log, real density) {
  if (high <= low) return GF_NAN;
  return x >= low && x <= high ? density : gf_zero(give_log);
}

GF_FN real gf_uniform_density(real low, real high, int give_log) {
  return give_log ? -log(high - low) : 1 / (high - low);
}

GF_FN real gf_punif(real x, real low, real high, int lower, int log_p) {
  if (!gf_is_interval(low, high)) return GF_NAN;
  if (x >= high || x <= low) return gf_certain(x >= high, lower, log_p);
  real p = (lower ? x - low : high - x) / (high - low);
  return log_p ? log(p) : p;
}

GF_FN real gf_qunif(real p, real low, real high, int lower, int log_p) {
  if (!gf_is_interval(low, high) || !gf_is_probability(p, log_p)) return GF_NAN;
  return low + gf_tail_of(p, 1, lower, log_p) * (high - low);
}
