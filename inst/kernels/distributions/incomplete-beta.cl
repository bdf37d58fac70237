// The regularised incomplete beta function (DiDonato and Morris 1992, ACM Transactions on
// Mathematical Software 18).

#include "distributions/incomplete.cl"

// Below this shape a tail can be so near 1 that its complement needs the power series.
#define GF_SMALL_SHAPE 0.5

// log(a beta(a, b)), with an error proportional to a when that is small.
GF_CALLED_FN real gf_log_a_beta(real a, real b) {
  return a < GF_SMALL_SHAPE ? gf_lgamma1p(a) - gf_log_rising(b, a) : log(a) + gf_lbeta(a, b);
}

// The same where the distribution function needs it, and free elsewhere.
GF_FN real gf_series_lead(real a, real b) { return a < GF_SMALL_SHAPE ? gf_log_a_beta(a, b) : 0; }

// Two finite positive shapes, and what depends on them alone.
typedef struct {
  real a, b;
  real term;    // gf_binomial_term(a, b)
  real lead_a;  // gf_series_lead(a, b)
  real lead_b;  // gf_series_lead(b, a)
} GfShapes;

GF_FN GfShapes gf_shapes(real a, real b, real term, real lead_a, real lead_b) {
  GfShapes shapes = {a, b, term, lead_a, lead_b};
  return shapes;
}

GF_FN GfShapes gf_swapped(GfShapes s) { return gf_shapes(s.b, s.a, s.term, s.lead_b, s.lead_a); }

GF_FN GfTail gf_beta_small_shape(GfShapes s, GfPoint p) {
  real power = 1, sum = 0;
  for (real n = 1; n < GF_MAX_TERMS && fabs(power) > GF_EPSILON * fabs(sum); n += 1) {
    power *= gf_quick_divide((n - s.b) * p.x, n);
    sum += gf_quick_divide(power, s.a + n);
  }
  return gf_tail(s.a * p.log_x - s.lead_a + log1p(s.a * sum),
                 s.a * exp(s.b * p.log_y) / fma(s.a, sum, (real)1), 1);
}

// x^a y^b / beta(a, b) over the lower tail, by the paper's equation 40. Written in the excess
// a - (a + b) x, it does not cancel when x is near 1. Every level is scaled by 1 + excess.
GF_FN real gf_beta_fraction(real a, real b, GfPoint p, real excess) {
  real unit = 1 / (1 + excess), inverse = 1 / (a + 1);
  GfFraction fraction = gf_fraction(1, a * inverse);
  for (real n = 1; n < GF_MAX_TERMS; n += 1) {
    real shared = (b - n) * p.x * unit * inverse * n;
    real top = (a + (n - 1)) * inverse * shared * ((a + b + (n - 1)) * p.x * unit);
    // In quarters, so that the divisor's reciprocal is normal for any a.
    inverse = gf_quick_divide(0.25, fma(n, (real)0.5, (real)0.25) + (real)0.25 * a);
    real bottom = fma((a + n) * inverse, fma(n * unit, 1 + p.y, (real)1), fma(n, unit, shared));
    if (!gf_fraction_extend(&fraction, top, bottom)) break;
  }
  return (1 + excess) / fraction.sum;
}

GF_CALLED_FN GfTail gf_incomplete_beta(GfShapes s, GfPoint p) {
  if (p.log_x == -GF_INF || p.log_y == -GF_INF) return gf_tail(-GF_INF, 0, p.log_x == -GF_INF);
  real excess = gf_binomial_excess(s.a, s.b, p);
  real small = fmin(s.a, s.b), large = fmax(s.a, s.b);
  real log_binomial;
  if (s.a + s.b < GF_SADDLE_MIN) {
    log_binomial = gf_log_binomial(s.a, s.b, p, s.term);
  } else {
    real deviance = gf_binomial_deviance(s.a, s.b, p);
    if (gf_uniform_applies(small, deviance)) {
      GfTail tail = gf_uniform_tail(small, small / large, deviance, (excess > 0) == (s.a <= s.b));
      tail.lower = excess > 0;
      return tail;
    }
    log_binomial = s.term - deviance;
  }
  // Both methods converge fast for x < (a + 1) / (a + b + 2), and by symmetry beyond it.
  int lower = excess > p.x - p.y;
  if (!lower) {
    s = gf_swapped(s);
    p = gf_mirrored(p);
  }
  GfTail tail;
  if (s.a < GF_SMALL_SHAPE) {
    tail = gf_beta_small_shape(s, p);
  } else {
    real slope = gf_beta_fraction(s.a, s.b, p, lower ? excess : -excess);
    real weight = small * (large / (s.a + s.b)), share = weight / slope;
    real log_share = share >= GF_REAL_MIN ? log(share) : log(weight) - log(slope);
    tail = gf_tail(log_binomial + log_share, slope, 1);
  }
  tail.lower = lower;
  return tail;
}
