// The log-normal distribution.

#include "distributions/qnorm.cl"

GF_FN real gf_dlnorm(real x, real meanlog, real sdlog, int give_log, real inverse_sd, real log_sd) {
  real log_x = log(x);
  if (sdlog < 0 || (x == GF_INF && meanlog == GF_INF)) return GF_NAN;
  if (sdlog == 0) return gf_point_mass(log_x == meanlog, give_log);
  if (x <= 0) return gf_zero(give_log);
  real z = gf_divide_by(log_x - meanlog, sdlog, inverse_sd);
  return gf_from_log(gf_log_dnorm(z, log_sd + log_x), give_log);
}

GF_FN real gf_plnorm(real x, real meanlog, real sdlog, int lower, int log_p, real inverse_sd) {
  if (sdlog < 0) return GF_NAN;
  if (x <= 0) return gf_certain(0, lower, log_p);
  int ignored = 0;
  return gf_pnorm(log(x), meanlog, sdlog, lower, log_p, inverse_sd, &ignored, 0);
}

GF_FN real gf_qlnorm(real p, real meanlog, real sdlog, int lower, int log_p) {
  return exp(gf_qnorm(p, meanlog, sdlog, lower, log_p));
}
