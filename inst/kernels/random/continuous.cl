// Uniform, exponential and normal random values.

#include "quick-math.cl"
#include "random/philox.cl"

// Chebyshev fit of sin(pi t / 2) / t in t^2, for |t| <= 1.
GF_COEFFICIENTS real gf_sine_fit[] = {
    1.5707963267948966,     -0.6459640975062462,    0.07969262624616565,
    -0.004681754135304255,  0.0001604411847130916,  -3.5988430204672576e-06,
    5.6921364280986254e-08, -6.684416831856085e-10, 5.87297574479995e-12};

// The cosine of an angle given in 2^-64 turns. Folding the angle as an integer leaves one
// polynomial and no choice of quadrant.
GF_FN real gf_cosine_of_turns(u64 angle) {
  u64 folded = (i64)angle < 0 ? ~angle : angle;
  real t = (real)((i64)0x4000000000000000UL - (i64)folded) * 0x1p-62;
  return t * GF_POLYNOMIAL(gf_sine_fit, t * t);
}

// Box and Muller (1958): a block gives two independent normal values, a quarter turn apart.
GF_FN real gf_block_normal(GfBlock block, int which) {
  real radius = gf_quick_sqrt(-2 * gf_quick_log(gf_unit(block.first)));
  return radius * gf_cosine_of_turns(block.second + ((u64)which << 62));
}

GF_FN real gf_random_normal(u64 key, i64 index) {
  return gf_block_normal(gf_philox(key, (u64)index >> 1, 0, 0), (int)(index & 1));
}

GF_FN real gf_runif(i64 index, u64 key, real low, real high) {
  real value = low + (high - low) * gf_unit(gf_random_bits(key, index));
  return gf_is_interval(low, high) ? value : GF_NAN;
}

// Rounding to a float must not reach an end of the interval.
GF_FN real gf_runif_float(i64 index, u64 key, float low, float high) {
  float value = (float)gf_runif(index, key, low, high);
  return value == high ? nextafter(high, low) : value == low ? nextafter(low, high) : value;
}

GF_FN real gf_rexp(i64 index, u64 key, real scale) {
  real value = scale * -gf_quick_log(gf_unit(gf_random_bits(key, index)));
  return scale >= 0 && scale < GF_INF ? value : GF_NAN;
}

GF_FN real gf_rnorm(i64 index, u64 key, real mean, real sd) {
  return fma(sd >= 0 && sd < GF_INF ? sd : GF_NAN, gf_random_normal(key, index), mean);
}

GF_FN real gf_rlnorm(i64 index, u64 key, real meanlog, real sdlog) {
  return exp(gf_rnorm(index, key, meanlog, sdlog));
}
