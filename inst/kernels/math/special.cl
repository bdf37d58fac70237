// The gamma function and its logarithmic derivatives.

#include "math/numerics.cl"

// The asymptotic series below reach full precision from here on.
#define GF_STIRLING_MIN 10

// Chebyshev fit of (1 / gamma(1 + t) - 1) / t on [-1/2, 1/2].
GF_COEFFICIENTS real gf_inverse_gamma_fit[] = {
    0.5772156649015329,      -0.6558780715202539,    -0.042002635034095515, 0.1665386113822915,
    -0.04219773455552084,    -0.00962197152787899,   0.007218943245911072,  -0.0011651675917944975,
    -0.00021524166229467653, 0.0001280502813722699,  -2.01349556850396e-05, -1.250484796492716e-06,
    1.1335045480626792e-06,  -2.056750434568255e-07, 4.939580133523849e-09, 5.1041498417163275e-09};

// With B the Bernoulli numbers and k from 1: B(2k) / (2k (2k - 1)), B(2k) / 2k, and B(2k).
GF_COEFFICIENTS real gf_stirling_series[] = {1.0 / 12,    -1.0 / 360,      1.0 / 1260,
                                             -1.0 / 1680, 1.0 / 1188,      -691.0 / 360360,
                                             1.0 / 156,   -3617.0 / 122400};
GF_COEFFICIENTS real gf_digamma_series[] = {1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                                            1.0 / 132, -691.0 / 32760, 1.0 / 12};
GF_COEFFICIENTS real gf_trigamma_series[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                             5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};

// 1 / gamma(1 + t) - 1 for |t| <= 1/2.
GF_FN real gf_inverse_gamma1pm1(real t) { return t * GF_POLYNOMIAL(gf_inverse_gamma_fit, t); }

// lgamma(x + 1) less Stirling's approximation to it, for x >= GF_STIRLING_MIN.
GF_FN real gf_stirling_tail(real x) {
  real inverse = 1 / x;
  return inverse * GF_POLYNOMIAL(gf_stirling_series, inverse * inverse);
}

GF_FN int gf_is_gamma_pole(real x) { return x <= 0 && x == floor(x); }

// By recurrence from 1 + t, which for an integer is the plain product of a factorial.
GF_FN real gf_gamma_by_recurrence(real x) {
  int n = (int)rint(x);
  real t = x - n;
  real product = 1;
  for (int k = min(n, 1); k < max(n, 1); k++) product *= t + k;
  real inverse = 1 + gf_inverse_gamma1pm1(t);
  return n >= 1 ? product / inverse : 1 / (product * inverse);
}

// The device's tgamma may be exp(lgamma(x)), which loses three digits and the exact factorials.
GF_CALLED_FN real gf_gamma_value(real x) {
  if (x != x || gf_is_gamma_pole(x)) return GF_NAN;
  real y = fabs(x);
  if (y < GF_STIRLING_MIN || (x == floor(x) && x <= 50)) return gf_gamma_by_recurrence(x);
  if (x > GF_BY_PRECISION(172, 36)) return GF_INF;
  if (x < GF_BY_PRECISION(-170.5674972726612, -34)) return 0;
  // The power is halved so that it does not overflow before the result does.
  real root = pow(y, (real)0.5 * y - (real)0.25);
  real value = root * exp(-y) * (GF_SQRT_2PI * exp(gf_stirling_tail(y))) * root;
  return x > 0 ? value : -GF_PI / (y * sinpi(y)) / value;
}

GF_CALLED_FN real gf_lgamma_value(real x) {
  return gf_is_gamma_pole(x) || x == GF_INF ? GF_INF : lgamma(x);
}

GF_CALLED_FN real gf_digamma_value(real x) {
  if (gf_is_gamma_pole(x)) return GF_NAN;
  real reflection = 0;
  if (x < 0) {
    reflection = GF_PI * cospi(x) / sinpi(x);
    x = 1 - x;
  }
  // The sum of 1 / x over the recurrence, as one fraction.
  real numerator = 0, denominator = 1;
  for (; x < GF_STIRLING_MIN; x += 1) {
    numerator = fma(numerator, x, denominator);
    denominator *= x;
  }
  real inverse = 1 / x;
  real series = fma(inverse, GF_POLYNOMIAL(gf_digamma_series, inverse * inverse), (real)0.5);
  return log(x) - numerator / denominator - inverse * series - reflection;
}

GF_CALLED_FN real gf_trigamma_value(real x) {
  if (gf_is_gamma_pole(x)) return GF_INF;
  real y = x < 0 ? 1 - x : x;
  real numerator = 0, denominator = 1;
  for (; y < GF_STIRLING_MIN; y += 1) {
    numerator = fma(numerator, y * y, denominator);
    denominator *= y * y;
  }
  real inverse = 1 / y;
  real series = fma(inverse, GF_POLYNOMIAL(gf_trigamma_series, inverse * inverse), (real)0.5);
  real value = numerator / denominator + fma(inverse * inverse, series, inverse);
  if (!(x < 0)) return value;
  real cosecant = GF_PI / sinpi(x);
  return cosecant * cosecant - value;
}

GF_FN real gf_gamma(real x, int* flags) { return gf_checked(gf_gamma_value(x), x, 0, 0, flags); }

GF_FN real gf_lgamma(real x, int* flags) { return gf_checked(gf_lgamma_value(x), x, 0, 0, flags); }

GF_FN real gf_digamma(real x, int* flags) {
  return gf_checked(gf_digamma_value(x), x, 0, 0, flags);
}

GF_FN real gf_trigamma(real x, int* flags) {
  return gf_checked(gf_trigamma_value(x), x, 0, 0, flags);
}
