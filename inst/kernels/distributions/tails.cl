// Conversions between the four ways R states a probability: either tail, plain or as a logarithm.
//
// The functions in this directory return NaN for invalid parameters and anything for NaN
// arguments; the operation table wraps each call in gf_checked().

#include "math/numerics.cl"

GF_FN real gf_zero(int give_log) { return give_log ? -GF_INF : 0; }

GF_FN real gf_one(int give_log) { return give_log ? 0 : 1; }

GF_FN real gf_from_log(real value, int give_log) { return give_log ? value : exp(value); }

// The density of a distribution with all its mass at one point.
GF_FN real gf_point_mass(int at_point, int give_log) {
  return at_point ? GF_INF : gf_zero(give_log);
}

// The distribution function where all the mass is at or below the point, or none is.
GF_FN real gf_certain(int all_below, int lower, int log_p) {
  return !all_below == !lower ? gf_one(log_p) : gf_zero(log_p);
}

// log(1 - exp(x)) for x <= 0 (Maechler 2012).
GF_FN real gf_log1mexp(real x) { return x > -GF_LN2 ? log(-expm1(x)) : log1p(-exp(x)); }

// The probability asked for, from the logarithm of the lower tail (`known_lower`) or the upper.
GF_FN real gf_from_log_tail(real log_tail, int known_lower, int lower, int log_p) {
  if (!known_lower == !lower) return gf_from_log(log_tail, log_p);
  return log_p ? gf_log1mexp(log_tail) : 0 - expm1(log_tail);
}

// The lower tail (`want_lower`) or the upper that p states, and its logarithm.
GF_FN real gf_tail_of(real p, int want_lower, int lower, int log_p) {
  if (!want_lower == !lower) return log_p ? exp(p) : p;
  return log_p ? -expm1(p) : 1 - p;
}

GF_FN real gf_log_tail_of(real p, int want_lower, int lower, int log_p) {
  if (!want_lower == !lower) return log_p ? p : log(p);
  return log_p ? gf_log1mexp(p) : log1p(-p);
}

// Whether the lower tail is the smaller, which is the one that holds all of p's digits.
GF_FN int gf_lower_is_smaller(real p, int lower, int log_p) {
  return (p <= (log_p ? -GF_LN2 : (real)0.5)) == !!lower;
}

GF_FN int gf_is_probability(real p, int log_p) { return p >= gf_zero(log_p) && p <= gf_one(log_p); }

GF_FN int gf_is_interior(real p, int log_p) { return p > gf_zero(log_p) && p < gf_one(log_p); }

// The quantile for a p that is not interior: an end of the support, or NaN.
GF_FN real gf_end_quantile(real p, real first, real last, int lower, int log_p) {
  if (!gf_is_probability(p, log_p)) return GF_NAN;
  return p == gf_certain(0, lower, log_p) ? first : last;
}
