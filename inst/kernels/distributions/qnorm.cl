// Normal quantiles (Wichura 1988, Applied Statistics 37, algorithm AS 241).

#include "distributions/norm.cl"

GF_COEFFICIENTS real gf_qnorm_centre_top[] = {3.3871328727963666080,   1.3314166789178437745e2,
                                              1.9715909503065514427e3, 1.3731693765509461125e4,
                                              4.5921953931549871457e4, 6.7265770927008700853e4,
                                              3.3430575583588128105e4, 2.5090809287301226727e3};
GF_COEFFICIENTS real gf_qnorm_centre_bottom[] = {1.0,
                                                 4.2313330701600911252e1,
                                                 6.8718700749205790830e2,
                                                 5.3941960214247511077e3,
                                                 2.1213794301586595867e4,
                                                 3.9307895800092710610e4,
                                                 2.8729085735721942674e4,
                                                 5.2264952788528545610e3};
GF_COEFFICIENTS real gf_qnorm_near_top[] = {1.42343711074968357734,    4.63033784615654529590,
                                            5.76949722146069140550,    3.64784832476320460504,
                                            1.27045825245236838258,    2.41780725177450611770e-1,
                                            2.27238449892691845833e-2, 7.74545014278341407640e-4};
GF_COEFFICIENTS real gf_qnorm_near_bottom[] = {1.0,
                                               2.05319162663775882187,
                                               1.67638483018380384940,
                                               6.89767334985100004550e-1,
                                               1.48103976427480074590e-1,
                                               1.51986665636164571966e-2,
                                               5.47593808499534494600e-4,
                                               1.05075007164441684324e-9};
GF_COEFFICIENTS real gf_qnorm_far_top[] = {6.65790464350110377720,    5.46378491116411436990,
                                           1.78482653991729133580,    2.96560571828504891230e-1,
                                           2.65321895265761230930e-2, 1.24266094738807843860e-3,
                                           2.71155556874348757815e-5, 2.01033439929228813265e-7};
GF_COEFFICIENTS real gf_qnorm_far_bottom[] = {1.0,
                                              5.99832206555887937690e-1,
                                              1.36929880922735805310e-1,
                                              1.48753612908506148525e-2,
                                              7.86869131145613259100e-4,
                                              1.84631831751005468180e-5,
                                              1.42151175831644588870e-7,
                                              2.04426310338993978564e-15};

// The z whose upper tail has this logarithm, below -25.
GF_CALLED_FN real gf_far_normal_quantile(real log_tail) {
  real r = sqrt(-log_tail);
  if (r <= 27) {
    return GF_POLYNOMIAL(gf_qnorm_far_top, r - 5) / GF_POLYNOMIAL(gf_qnorm_far_bottom, r - 5);
  }
  // Past Wichura's range, z^2 / 2 = log(scaled tail) - log_tail contracts by 1 / z^2 a step.
  real z = 1.5 * r;
  for (int i = 0; i < 5; i++) z = 2 * sqrt(0.5 * (log(gf_scaled_normal_tail(z)) - log_tail));
  return z;
}

// qnorm(p) for an interior p.
GF_FN real gf_normal_quantile(real p, int lower, int log_p) {
  real offset = (log_p ? exp(p) : p) - 0.5;
  real q = lower ? offset : -offset;
  if (fabs(q) <= 0.425) {
    real r = 0.180625 - q * q;
    return q * gf_quick_divide(GF_POLYNOMIAL(gf_qnorm_centre_top, r),
                               GF_POLYNOMIAL(gf_qnorm_centre_bottom, r));
  }
  real log_tail = log_p && offset < 0 ? p : log(gf_tail_of(p, offset < 0, 1, log_p));
  if (log_tail < -25) return copysign(gf_far_normal_quantile(log_tail), q);
  real r = gf_quick_sqrt(-log_tail) - 1.6;
  real top = GF_POLYNOMIAL(gf_qnorm_near_top, r);
  return copysign(gf_quick_divide(top, GF_POLYNOMIAL(gf_qnorm_near_bottom, r)), q);
}

GF_FN real gf_qnorm(real p, real mean, real sd, int lower, int log_p) {
  if (!gf_is_interior(p, log_p)) return gf_end_quantile(p, -GF_INF, GF_INF, lower, log_p);
  if (sd < 0) return GF_NAN;
  return mean + sd * gf_normal_quantile(p, lower, log_p);
}
