// Poisson and binomial probabilities for real counts, of which the gamma, beta and discrete
// families are made (Loader 2000, Fast and accurate computation of binomial probabilities).
//
// Large counts are written as a deviance and the remainders of factorials, which never cancel.
// Below GF_SADDLE_MIN the textbook formula loses under 1e-13 and costs half as much.

#include "distributions/tails.cl"
#include "math/beta-function.cl"

#define GF_SADDLE_MIN GF_FACTORIAL_TABLE_SIZE

// (atanh(v) - v) / v^3 in powers of v^2; enough for |v| < 1/4.
GF_COEFFICIENTS real gf_atanh_series[] = {1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                          1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                                          1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25};

// A point of [0, 1] as x and y = 1 - x, each to full precision. The logarithms stay right where
// x or y underflows.
typedef struct {
  real x, y, log_x, log_y;
} GfPoint;

GF_FN GfPoint gf_point(real x, real y, real log_x, real log_y) {
  GfPoint point = {x, y, log_x, log_y};
  return point;
}

GF_FN GfPoint gf_point_at(real x) { return gf_point(x, 1 - x, log(x), log1p(-x)); }

GF_FN GfPoint gf_mirrored(GfPoint p) { return gf_point(p.y, p.x, p.log_y, p.log_x); }

// The point with x / y = odds.
GF_FN GfPoint gf_point_of_odds(real odds, real log_odds) {
  real small = odds <= 1 ? odds : 1 / odds;
  real large = 1 / (1 + small), log_large = -log1p(small);
  GfPoint p = gf_point(small * large, large, log_large - fabs(log_odds), log_large);
  return odds <= 1 ? p : gf_mirrored(p);
}

// The point with x / y = u v / w, even if that overflows or underflows.
GF_CALLED_FN GfPoint gf_point_of_ratio(real u, real v, real w) {
  real odds = u * v / w, log_odds = log(odds);
  if (!(fmin(odds, u * v) >= GF_REAL_MIN && odds < GF_INF)) {
    log_odds = log(u) + log(v) - log(w);
    odds = exp(log_odds);
  }
  return gf_point_of_odds(odds, log_odds);
}

// a log(a / m) + m - a, given the excess a - m. The mean m is total * share; log_share is read
// only if the share has underflowed.
GF_CALLED_FN real gf_deviance(real a, real excess, real total, real share, real log_share) {
  real m = total * share;
  real middle = 0.5 * a + 0.5 * m;
  if (fabs(excess) < 0.5 * middle) {
    real v = 0.5 * excess / middle;
    return v * fma(2 * v * v * a, GF_POLYNOMIAL(gf_atanh_series, v * v), excess);
  }
  if (a == 0) return m;
  real ratio = a / m;
  if (ratio >= GF_REAL_MIN && ratio < GF_INF && fmin(share, m) >= GF_REAL_MIN) {
    return fma(a, log(ratio), -excess);
  }
  return a * (log(a) - log(total) - log_share) - excess;
}

GF_FN real gf_poisson_deviance(real a, real mean) { return gf_deviance(a, a - mean, mean, 1, 0); }

// a - (a + b) x, with one rounding.
GF_FN real gf_binomial_excess(real a, real b, GfPoint p) {
  real n = a + b;
  real lost = fmin(a, b) - (n - fmax(a, b));
  return p.x < p.y ? fma(-lost, p.x, fma(-n, p.x, a)) : fma(lost, p.y, fma(n, p.y, -b));
}

GF_FN real gf_binomial_deviance(real a, real b, GfPoint p) {
  real excess = gf_binomial_excess(a, b, p);
  return gf_deviance(a, excess, a + b, p.x, p.log_x) + gf_deviance(b, -excess, a + b, p.y, p.log_y);
}

// lgamma(k + 1) - k log(k) + k.
GF_CALLED_FN real gf_factorial_remainder(real k) {
  if (k >= GF_STIRLING_MIN) return GF_LOG_SQRT_2PI + 0.5 * log(k) + gf_stirling_tail(k);
  return k == 0 ? 0 : gf_log_factorial(k) - k * log(k) + k;
}

// What k! contributes to a probability whose counts add up to n.
GF_FN real gf_factorial_term(real k, real n) {
  return n < GF_SADDLE_MIN ? gf_log_factorial(k) : gf_factorial_remainder(k);
}

GF_FN real gf_poisson_term(real a) { return gf_factorial_term(a, a); }

// Of the binomial coefficient of a + b and a; `total_term` is gf_poisson_term(a + b).
GF_FN real gf_binomial_term_given(real a, real b, real total_term) {
  return total_term - gf_factorial_term(a, a + b) - gf_factorial_term(b, a + b);
}

GF_CALLED_FN real gf_binomial_term(real a, real b) {
  return gf_binomial_term_given(a, b, gf_poisson_term(a + b));
}

// a log(x), with 0 log(0) = 0.
GF_FN real gf_log_power(real a, real log_x) { return a == 0 ? 0 : a * log_x; }

// log(mean^a exp(-mean) / a!) for a finite mean; `term` is gf_poisson_term(a).
GF_FN real gf_log_poisson(real a, real mean, real log_mean, real term) {
  if (a < GF_SADDLE_MIN) return gf_log_power(a, log_mean) - term - mean;
  return -term - gf_poisson_deviance(a, mean);
}

// log(x^a y^b (a + b)! / (a! b!)); `term` is gf_binomial_term(a, b).
GF_FN real gf_log_binomial(real a, real b, GfPoint p, real term) {
  if (a + b < GF_SADDLE_MIN || a == 0 || b == 0) {
    return gf_log_power(a, p.log_x) + gf_log_power(b, p.log_y) + term;
  }
  return term - gf_binomial_deviance(a, b, p);
}
