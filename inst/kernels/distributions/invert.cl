// Quantiles of the gamma and beta distributions.
//
// In u = log(x) or logit(x) both densities are log-concave, so the logarithm of either tail is
// concave, and Newton's method converges from anywhere. Bounds on the tails keep it from
// overshooting far, and Halley's correction makes two or three steps enough.

#include "distributions/incomplete-beta.cl"
#include "distributions/incomplete-gamma.cl"
#include "distributions/qnorm.cl"

#define GF_MAX_STEPS 60

// The root is u + rest. The last step is kept apart because exp(u) has digits that u + rest lacks.
typedef struct {
  real u, rest;
} GfRoot;

// Moves towards the u in [low, high] at which the lower tail (`lower`) or the upper has the
// logarithm `target`, and returns whether to go on. `drift` is d log(density) / du.
GF_FN int gf_refine(GfRoot* root, GfTail tail, real drift, real target, int lower, real low,
                    real high) {
  if (!tail.lower != !lower) {
    real other = gf_log1mexp(tail.log_p);
    tail = gf_tail(other, tail.slope * exp(tail.log_p - other), lower);
  }
  real slope = lower ? tail.slope : -tail.slope;
  real miss = target - tail.log_p;
  real step = miss / slope;
  if (step != step) step = (miss > 0) == !!lower ? GF_INF : -GF_INF;
  real correction = 0.5 * step * (drift - slope);
  if (fabs(correction) < 0.5) step /= 1 + correction;
  // A cubic step of this size leaves an error below rounding.
  real close = GF_BY_PRECISION(3e-6, 3e-3);
  real next = fmin(fmax(root->u + step, low), high);
  if (fmax(fabs(miss), fabs(step)) < close || fabs(miss) < -4 * GF_EPSILON * target ||
      fabs(next - root->u) <= 2 * GF_EPSILON * fmax(fabs(next), (real)1)) {
    root->rest = fabs(step) < close ? step : 0;
    return 0;
  }
  root->u = next;
  return 1;
}

// exp(power * root).
GF_FN real gf_exp_root(GfRoot root, real power) {
  real rest = power * root.rest, value = exp(power * root.u);
  return value < GF_INF ? fma(value, fma(0.5 * rest, rest, rest), value) : value;
}

// An x beyond which a gamma distribution's upper tail is below exp(log_tail) (Chernoff's bound).
GF_FN real gf_gamma_upper_bound(real a, real log_tail) {
  return a + sqrt(2 * a) * sqrt(-log_tail) - log_tail;
}

// The Cornish-Fisher guess at log(A / a) - log(B / b) for gamma variables A and B, or NaN where
// the skew is too great for it.
GF_CALLED_FN real gf_log_ratio_guess(real a, real b, real log_tail, int lower) {
  real z = gf_normal_quantile(log_tail, lower, 1);
  if (fmin(a, b) < fmax((real)0.5, 0.25 * z * z)) return GF_NAN;
  return z * sqrt(1 / a + 1 / b) + (z * z + 2) / 6 * (1 / b - 1 / a);
}

// Whether the guess is right to rounding. Such a narrow peak may fall between neighbouring x.
GF_FN int gf_guess_is_exact(real shape, real log_tail) {
  return shape > GF_BY_PRECISION(1e12, 1e6) * (1 - log_tail);
}

// For finite a > 0; `term` is gf_poisson_term(a), `log_factorial` is lgamma(a + 1), and the tail
// is at most 1/2.
GF_CALLED_FN real gf_gamma_quantile(real a, real log_tail, int lower, real term,
                                    real log_factorial) {
  real other = gf_log1mexp(log_tail);
  // The lower tail is below x^a / a!, and equal to it for x under rounding.
  real low = ((lower ? log_tail : other) + log_factorial) / a;
  if (low < -40) return exp(low);
  if (low == GF_INF) low = log(a) - 1;
  real high = log(gf_gamma_upper_bound(a, lower ? other : log_tail));
  // Relative to the mean, so that u resolves the narrow peak of a large shape.
  real unit = fmax(a, (real)1), log_unit = log(unit);
  real guess = log(a / unit) + gf_log_ratio_guess(a, GF_INF, log_tail, lower);
  if (gf_guess_is_exact(a, log_tail)) return a * exp(guess);
  if (guess != guess) guess = (lower || low < -1 ? low : high) - log_unit;
  real slack = 1e-3;
  low -= log_unit + slack;
  high -= log_unit - slack;
  GfRoot root = {fmin(fmax(guess, low), high), 0};
  for (int i = 0; i < GF_MAX_STEPS; i++) {
    real x = fmin(unit * exp(root.u), GF_REAL_MAX);
    if (!gf_refine(&root, gf_incomplete_gamma(a, x, term), a - x, log_tail, lower, low, high))
      break;
  }
  return unit * gf_exp_root(root, 1);
}

// The logit of a beta quantile. The tail is at most 1/2, and the leads are gf_log_a_beta()'s.
GF_CALLED_FN GfRoot gf_beta_quantile(GfShapes s, real log_tail, int lower) {
  if (!lower) s = gf_swapped(s);
  // The tails are below exp(a u) / (a beta) and exp(-b u) / (b beta).
  real low = (log_tail + s.lead_a) / s.a;
  real high = -(gf_log1mexp(log_tail) + s.lead_b) / s.b;
  // And -a log(x) is stochastically below a gamma variable of shape max(b, 1).
  real minus_log_x = gf_gamma_upper_bound(fmax(s.b, (real)1), log_tail) / s.a;
  low = fmax(low, -minus_log_x - gf_log1mexp(-minus_log_x));
  real guess = log(s.a) - log(s.b) + gf_log_ratio_guess(s.a, s.b, log_tail, 1);
  if (guess != guess) guess = s.b < 1 && high > log(s.a + 1) + 1 ? high : low;
  real slack = 1e-3;
  low -= slack;
  high += slack;
  GfRoot root = {fmin(fmax(guess, low), high), 0};
  int refine = gf_finite(root.u) && !gf_guess_is_exact(fmin(s.a, s.b), log_tail);
  for (int i = 0; i < GF_MAX_STEPS && refine; i++) {
    GfPoint p = gf_point_of_odds(exp(root.u), root.u);
    real drift = gf_binomial_excess(s.a, s.b, p);
    refine = gf_refine(&root, gf_incomplete_beta(s, p), drift, log_tail, 1, low, high);
  }
  if (!lower) {
    root.u = -root.u;
    root.rest = -root.rest;
  }
  return root;
}
