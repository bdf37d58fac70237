// The families whose random values are made from uniform, gamma and Poisson ones.

#include "random/counts.cl"
#include "random/gamma.cl"

GF_FN real gf_rlogis(i64 index, u64 key, real location, real scale) {
  real u = gf_unit(gf_random_bits(key, index));
  return fabs(scale) < GF_INF ? location + scale * log(u / (1 - u)) : GF_NAN;
}

GF_FN real gf_rcauchy(i64 index, u64 key, real location, real scale) {
  real u = gf_unit(gf_random_bits(key, index));
  return scale >= 0 && scale < GF_INF ? location + scale * tan(3.141592653589793 * u) : GF_NAN;
}

GF_FN real gf_rweibull(i64 index, u64 key, real shape, real scale) {
  if (scale == 0) return 0;
  if (!(shape > 0 && shape < GF_INF && scale > 0 && scale < GF_INF)) return GF_NAN;
  return scale * pow(gf_rexp(index, key, 1), 1 / shape);
}

GF_FN real gf_rgeom(i64 index, u64 key, real prob) {
  return prob > 0 && prob <= 1 ? floor(gf_rexp(index, key, 1) / -log1p(-prob)) : GF_NAN;
}

// A gamma value divided by its mean, for a shape above 0. Counts use stream 1.
GF_FN real gf_relative_gamma(u64 key, i64 index, u32 stream, real shape) {
  if (shape == GF_INF) return 1;
  GfGamma value = gf_random_gamma(key, index, stream, shape, gf_gamma_spread(shape));
  return value.body / shape * (shape < 1 ? exp(value.log_boost) : 1);
}

GF_FN real gf_rf(i64 index, u64 key, real df1, real df2) {
  if (!(df1 > 0 && df2 > 0)) return GF_NAN;
  return gf_relative_gamma(key, index, 1, 0.5 * df1) / gf_relative_gamma(key, index, 2, 0.5 * df2);
}

GF_FN real gf_rnbinom_mu(i64 index, u64 key, real size, real mu) {
  if (!(size > 0 && mu >= 0 && mu < GF_INF)) return GF_NAN;
  real lambda = mu * gf_relative_gamma(key, index, 2, size);
  return gf_rpois(index, key, lambda, gf_rpois_constant(lambda));
}

GF_FN real gf_rnbinom(i64 index, u64 key, real size, real prob) {
  if (!(prob > 0 && prob <= 1)) return GF_NAN;
  return gf_rnbinom_mu(index, key, size, prob == 1 ? 0 : size * ((1 - prob) / prob));
}

// A non-central chi-squared value is a Poisson mixture of central ones.
GF_FN real gf_rnchisq(i64 index, u64 key, real df, real ncp) {
  real shape = 0.5 * df + gf_rpois(index, key, 0.5 * ncp, gf_rpois_constant(0.5 * ncp));
  if (!(df >= 0 && shape >= 0)) return GF_NAN;
  return shape == 0 ? 0 : 2 * shape * gf_relative_gamma(key, index, 2, shape);
}
