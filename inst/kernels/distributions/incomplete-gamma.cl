// The regularised incomplete gamma function, in the regions of DiDonato and Morris (1986, ACM
// Transactions on Mathematical Software 12).

#include "distributions/incomplete.cl"

#define GF_SQRT_2 ((real)1.4142135623730951)
#define GF_SQRT_4PI ((real)3.5449077018110318)

// For a small shape the lower tail is nearly 1. Every term of this logarithm is proportional to a,
// so its complement keeps full precision.
GF_FN GfTail gf_gamma_small_shape(real a, real x, real log_x, real log_factorial) {
  real power = 1, sum = 0;
  for (real n = 1; n < GF_MAX_TERMS && fabs(power) > GF_EPSILON * fabs(sum); n += 1) {
    power *= -gf_quick_divide(x, n);
    sum += gf_quick_divide(power, a + n);
  }
  return gf_tail(a * log_x - log_factorial + log1p(a * sum), a * exp(-x) / fma(a, sum, (real)1), 1);
}

// 1 + x / (a + 1) + x^2 / ((a + 1) (a + 2)) + ..., as one fraction to save the divisions.
GF_FN real gf_gamma_series(real a, real x) {
  real unit = 1 / (a + 8), step = x * unit;
  real power = 1, top = 1, bottom = 1, factor = a * unit;
  for (real n = 1; n < GF_MAX_TERMS && power > 0.25 * GF_EPSILON * top; n += 1) {
    real divisor = fma(n, unit, factor);
    power *= step;
    top = fma(top, divisor, power);
    bottom *= divisor;
  }
  return top / bottom;
}

// Legendre's fraction for the upper tail over x^a exp(-x) / gamma(a), scaled by x - a + 1.
GF_FN real gf_gamma_fraction(real a, real x) {
  real unit = 1 / (x - a + 1);
  GfFraction fraction = gf_fraction(1, 1);
  for (real n = 1; n < GF_MAX_TERMS; n += 1) {
    real step = n * unit;
    if (!gf_fraction_extend(&fraction, step * ((a - n) * unit), 1 + 2 * step)) break;
  }
  return fraction.sum;
}

// The same where 2 a is whole, as for chi-squared and Poisson variables, but over x^(a - 1) and not
// scaled. Integration by parts leads down to an exponential or a normal tail, in positive terms.
GF_FN real gf_gamma_by_parts(real a, real x) {
  real shape = a == floor(a) ? 1 : 0.5, inverse = 1 / x, root = sqrt(x);
  real tail = shape == 1 ? 1 : GF_SQRT_4PI * root * gf_scaled_normal_tail(GF_SQRT_2 * root);
  for (; shape < a; shape += 1) tail = fma(shape * inverse, tail, (real)1);
  return tail;
}

// For finite a > 0 and x > 0; `term` is gf_poisson_term(a).
GF_CALLED_FN GfTail gf_incomplete_gamma(real a, real x, real term) {
  real log_poisson;
  if (a < GF_SADDLE_MIN) {
    real log_x = log(x);
    if (a < 0.5 && x < 1.5) return gf_gamma_small_shape(a, x, log_x, term);
    log_poisson = gf_log_poisson(a, x, log_x, term);
  } else {
    real deviance = gf_poisson_deviance(a, x);
    if (gf_uniform_applies(a, deviance)) return gf_uniform_tail(a, 0, deviance, x < a);
    log_poisson = -term - deviance;
  }
  if (x - a < 1) {
    real series = gf_gamma_series(a, x);
    return gf_tail(log_poisson + log(series), a / series, 1);
  }
  real slope = a <= 50 && 2 * a == floor(2 * a) ? x / gf_gamma_by_parts(a, x)
                                                : (x - a + 1) / gf_gamma_fraction(a, x);
  real share = a / slope;
  return gf_tail(log_poisson + (share >= GF_REAL_MIN ? log(share) : log(a) - log(slope)), slope, 0);
}
