// Uniform, exponential and normal random values.

#include "math/quick-math.cl"
#include "random/philox.cl"

// Chebyshev fits of sin(pi t / 2) / t and of cos(pi t / 2) in t^2, for |t| <= 1 / 2.
GF_COEFFICIENTS real gf_sine_fit[] = {
    1.5707963267948966,    -0.6459640975062443,   0.07969262624604301,  -0.004681754132340976,
    0.0001604411507421909, -3.59864335298231e-06, 5.633933781537854e-08};
GF_COEFFICIENTS real gf_cosine_fit[] = {1.0,
                                        -1.2337005501361513,
                                        0.25366950789986475,
                                        -0.02086348073494657,
                                        0.000919259950041661,
                                        -2.520013526428479e-05,
                                        4.6552961874867623e-07};

// The cosine of an angle given in 2^-64 turns, with `quarters` of a turn added. Calls that differ
// only in those share both polynomials.
GF_FN real gf_cosine_of_turns(u64 angle, u32 quarters) {
  real t = (real)(i64)(angle << 2) * 0x1p-64;
  real sine = t * GF_POLYNOMIAL(gf_sine_fit, t * t), cosine = GF_POLYNOMIAL(gf_cosine_fit, t * t);
  // The first two bits count the nearest quarter.
  u32 nearest = (u32)(angle >> 32) + 0x20000000 + (quarters << 30);
  real size = nearest & 0x40000000 ? sine : cosine;
  u32 sign = (nearest + 0x40000000) & 0x80000000;
#if GF_FP64
  u64 bits = gf_double_bits(size);
  return gf_bits_double((u64)((u32)(bits >> 32) ^ sign) << 32 | (u32)bits);
#else
  return sign ? -size : size;
#endif
}

// Box and Muller (1958): a block gives two independent normal values, a quarter turn apart.
GF_FN real gf_block_normal(GfBlock block, int which) {
  real radius = gf_quick_sqrt(-4 * gf_half_log(gf_unit(block.first)));
  return radius * gf_cosine_of_turns(block.second, which);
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
