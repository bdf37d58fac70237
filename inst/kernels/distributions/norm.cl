// The normal distribution.

#include "divide.cl"
#include "numerics.cl"

// Whether gf_divide_in_range(x - mean, sd) is right wherever the quotient is finite and large
// enough to matter.
GF_FN int gf_is_plain_scale(real sd) {
  return sd >= GF_BY_PRECISION(0x1p-900, 0x1p-70f) && sd <= GF_DIVIDE_MAX;
}

// exp(-z^2 / 2). The rounding error of z^2 would cost z^2 / 4 ulp, so it is put back.
GF_FN real gf_gaussian(real z) {
  real half_z = (real)-0.5 * z;
  real exponent = half_z * z;
  real value = exp(exponent);
  return fma(value, fma(half_z, z, -exponent), value);
}

GF_FN real gf_log_dnorm(real z, real log_sd) {
  return -(GF_LOG_SQRT_2PI + (real)0.5 * z * z + log_sd);
}

GF_CALLED_FN real gf_dnorm_edge(real x, real mean, real sd, int give_log, real log_sd) {
  real zero = give_log ? -GF_INF : 0;
  if (sd < 0) return GF_NAN;
  if (sd == GF_INF) return zero;
  if (x == mean && !gf_finite(x)) return GF_NAN;
  if (sd == 0) return x == mean ? GF_INF : zero;
  real z = (x - mean) / sd;
  if (give_log) return gf_log_dnorm(z, log_sd);
  return fabs(z) < 40 ? GF_INV_SQRT_2PI * gf_gaussian(z) / sd : 0;
}

GF_FN real gf_dnorm(real x, real mean, real sd, int give_log, real inverse_sd, real log_sd,
                    int* flags) {
  real z = gf_divide_in_range(x - mean, sd, inverse_sd);
  if (!(fabs(z) < GF_BY_PRECISION(0x1p26, 0x1p11f) && gf_is_plain_scale(sd))) {
    return gf_checked(gf_dnorm_edge(x, mean, sd, give_log, log_sd), x, mean, sd, flags);
  }
  return give_log ? gf_log_dnorm(z, log_sd) : gf_gaussian(z) * (GF_INV_SQRT_2PI * inverse_sd);
}
