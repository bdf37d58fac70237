// Gamma random values, and the beta and t values made from them.

#include "random/continuous.cl"

// An attempt succeeds at least 95 times in 100, so the bound is never reached.
#define GF_GAMMA_ATTEMPTS 32

// A gamma value is body * exp(log_boost), in two parts because for a small shape it underflows.
typedef struct {
  real body, log_boost;
} GfGamma;

// What Marsaglia and Tsang call c.
GF_FN real gf_gamma_spread(real shape) { return rsqrt(9 * (shape < 1 ? shape + 1 : shape) - 3); }

// Marsaglia and Tsang (2000, ACM Transactions on Mathematical Software 26), for a finite shape > 0.
GF_CALLED_FN GfGamma gf_random_gamma(u64 key, i64 index, u32 stream, real shape, real spread) {
  real d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  GfGamma value = {d, 0};
  for (u32 attempt = 0; attempt < GF_GAMMA_ATTEMPTS; attempt++) {
    real z = gf_block_normal(gf_philox(key, index, 2 * attempt, stream), 0);
    GfBlock uniforms = gf_philox(key, index, 2 * attempt + 1, stream);
    real t = spread * z, u = gf_unit(uniforms.first);
    if (t <= -1) continue;
    // d (1 - v + log v) + z^2 / 2 with v = (1 + t)^3; its series starts at t^4.
    real log_accept = fabs(t) < GF_BY_PRECISION(1e-3, 0.05)
                          ? 3 * d * t * t * t * t * (-0.25 + t * (0.2 - t * (1.0 / 6)))
                          : d * (3 * gf_quick_log(1 + t) - t * (3 + t * (t - 1.5)));
    // In a warp some work-item would fail the paper's squeeze; exp(x) >= 1 + x serves instead.
    if (u - 1 < log_accept || gf_quick_log(u) < log_accept) {
      value.body = d * (1 + t) * (1 + t) * (1 + t);
      if (shape < 1) value.log_boost = gf_quick_log(gf_unit(uniforms.second)) / shape;
      break;
    }
  }
  return value;
}

// `spread` is gf_gamma_spread(shape).
GF_FN real gf_rgamma(i64 index, u64 key, real shape, real scale, real spread) {
  if (shape != shape || scale != scale) return GF_NAN;
  if (shape == 0 || scale == 0) return 0;
  if (shape < 0 || scale < 0) return GF_NAN;
  if (shape == GF_INF || scale == GF_INF) return GF_INF;
  GfGamma value = gf_random_gamma(key, index, 1, shape, spread);
  return scale * value.body * (shape < 1 ? exp(value.log_boost) : 1);
}

GF_FN real gf_rchisq(i64 index, u64 key, real df, real spread) {
  return df < GF_INF ? gf_rgamma(index, key, 0.5 * df, 2, spread) : GF_NAN;
}

GF_FN real gf_rbeta(i64 index, u64 key, real a, real b, real spread_a, real spread_b) {
  if (!(a >= 0 && b >= 0)) return GF_NAN;
  if (a + b == 0) return (real)(gf_random_bits(key, index) >> 63);
  if (fmin(a, b) == 0 || fmax(a, b) == GF_INF) return a == b ? (real)0.5 : a < b ? 0 : 1;
  GfGamma x = gf_random_gamma(key, index, 1, a, spread_a);
  GfGamma y = gf_random_gamma(key, index, 2, b, spread_b);
  if (fmin(a, b) < 1) {
    real shrink = exp(-fabs(x.log_boost - y.log_boost));
    x.body *= x.log_boost < y.log_boost ? shrink : 1;
    y.body *= x.log_boost < y.log_boost ? 1 : shrink;
  }
  return x.body / (x.body + y.body);
}

GF_FN real gf_rt(i64 index, u64 key, real df, real spread) {
  if (!(df > 0)) return GF_NAN;
  real z = gf_random_normal(key, index);
  if (df == GF_INF) return z;
  GfGamma value = gf_random_gamma(key, index, 1, 0.5 * df, spread);
  return z * sqrt(0.5 * df / value.body) * (df < 2 ? exp(-0.5 * value.log_boost) : 1);
}
