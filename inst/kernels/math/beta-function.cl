// The beta function and binomial coefficients.

#include "math/special.cl"

#define GF_FACTORIAL_TABLE_SIZE 32
GF_COEFFICIENTS real gf_log_factorials[] = {0.0,
                                            0.0,
                                            0.6931471805599453,
                                            1.791759469228055,
                                            3.1780538303479458,
                                            4.787491742782046,
                                            6.579251212010101,
                                            8.525161361065415,
                                            10.60460290274525,
                                            12.801827480081469,
                                            15.104412573075516,
                                            17.502307845873887,
                                            19.987214495661885,
                                            22.552163853123425,
                                            25.19122118273868,
                                            27.89927138384089,
                                            30.671860106080672,
                                            33.50507345013689,
                                            36.39544520803305,
                                            39.339884187199495,
                                            42.335616460753485,
                                            45.38013889847691,
                                            48.47118135183523,
                                            51.60667556776438,
                                            54.78472939811232,
                                            58.00360522298052,
                                            61.261701761002,
                                            64.55753862700634,
                                            67.88974313718154,
                                            71.25703896716801,
                                            74.65823634883016,
                                            78.0922235533153};

// R's test for a count, which forgives accumulated rounding.
GF_FN int gf_is_fractional(real x) { return fabs(x - rint(x)) > 1e-7 * fmax((real)1, fabs(x)); }

GF_FN int gf_is_odd(real whole) { return whole != 2 * floor(0.5 * whole); }

// lgamma(1 + a) for a >= 0, to full relative precision near 0.
GF_CALLED_FN real gf_lgamma1p(real a) {
  return a <= 0.5 ? -log1p(gf_inverse_gamma1pm1(a)) : lgamma(1 + a);
}

GF_FN real gf_log_factorial(real a) {
  if (a >= 0 && a < GF_FACTORIAL_TABLE_SIZE && a == floor(a)) return gf_log_factorials[(int)a];
  return gf_lgamma1p(a);
}

// lgamma(b + a) - lgamma(b), with an error proportional to a however small that is.
GF_CALLED_FN real gf_log_rising(real b, real a) {
  // The product of 1 + a / b over the recurrence, less 1.
  real excess = 0;
  for (int k = 0; k < GF_STIRLING_MIN && b < GF_STIRLING_MIN; k++, b += 1) {
    excess = fma(1 + excess, a / b, excess);
  }
  // The divided difference of Stirling's series between 1 / b and 1 / (a + b).
  real u = 1 / b, v = 1 / (a + b);
  real value = 0, difference = 0;
  for (int k = (int)(sizeof(gf_stirling_series) / sizeof(real)) - 1; k >= 0; k--) {
    difference = fma(difference, v * v, value);
    value = fma(value, u * u, gf_stirling_series[k]);
  }
  real tail = -a * v * u * fma(difference, v * (u + v), value);
  real ratio = a / b;
  real leading = ratio < GF_EPSILON ? -0.5 * ratio * (1 + a) : (b - 0.5) * log1p(ratio) - a;
  return leading + a * log(a + b) + tail - log1p(excess);
}

GF_CALLED_FN real gf_lbeta(real a, real b) {
  if (!(a >= 0 && b >= 0)) return GF_NAN;
  real small = fmin(a, b), large = fmax(a, b);
  if (small == 0) return GF_INF;
  if (large == GF_INF) return -GF_INF;
  if (large < GF_STIRLING_MIN) {
    return gf_lgamma_value(small) + (gf_lgamma_value(large) - gf_lgamma_value(a + b));
  }
  if (small < GF_STIRLING_MIN) return gf_lgamma_value(small) - gf_log_rising(large, small);
  real share = small / (a + b);
  real tail = gf_stirling_tail(a) + gf_stirling_tail(b) - gf_stirling_tail(a + b);
  return GF_LOG_SQRT_2PI - 0.5 * log(large) + tail + (small - 0.5) * log(share) +
         large * log1p(-share);
}

GF_CALLED_FN real gf_beta(real a, real b) {
  if (fmin(a, b) >= GF_REAL_MIN && a + b < GF_BY_PRECISION(171, 35)) {
    return gf_gamma_value(a) / gf_gamma_value(a + b) * gf_gamma_value(b);
  }
  return exp(gf_lbeta(a, b));
}

// log |choose(n, k)| for a whole k.
GF_CALLED_FN real gf_log_choose(real n, real k) {
  if (k < 2) return k < 0 ? -GF_INF : k == 0 ? 0 : log(fabs(n));
  if (n < 0) n = k - 1 - n;
  if (!gf_finite(n)) return GF_NAN;
  if (!gf_is_fractional(n)) {
    n = rint(n);
    if (n - k < 2) return n < k ? -GF_INF : n == k ? 0 : log(n);
  } else if (n < k - 1) {
    return gf_lbeta(n + 1, k - n) + log(fabs(sinpi(n)) / GF_PI);
  }
  return -log1p(n) - gf_lbeta(n - k + 1, k + 1);
}

// choose(n, k) for a whole k.
GF_CALLED_FN real gf_choose_whole(real n, real k) {
  const int longest_product = 30;
  real sign = 1;
  if (n < 0 && k >= longest_product) {
    n = k - 1 - n;
    if (gf_is_odd(k)) sign = -1;
  }
  int whole = !gf_is_fractional(n);
  if (whole && n >= 0 && n - k < k) k = rint(n - k);
  if (k < 0) return 0;
  real value = 1;
  if (k < longest_product) {
    for (int j = 1; j <= k; j++) value *= (n - j + 1) / j;
  } else {
    value = exp(gf_log_choose(n, k));
    if (n < k - 1 && gf_is_odd(k - 1 - floor(n))) sign = -sign;
  }
  return sign * (whole ? rint(value) : value);
}

GF_FN real gf_rounded_k(real k, int* flags) {
  if (fabs(k - rint(k)) > 1e-7) *flags |= GF_WARN_ROUNDED_K;
  return rint(k);
}

GF_FN real gf_choose(real n, real k, int* flags) {
  return gf_choose_whole(n, gf_rounded_k(k, flags));
}

GF_FN real gf_lchoose(real n, real k, int* flags) {
  return gf_log_choose(n, gf_rounded_k(k, flags));
}
