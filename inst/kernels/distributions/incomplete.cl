// What the incomplete gamma and beta functions share: the form of their result, the continued
// fraction's recurrence, and the expansion for large shapes.

#include "distributions/norm.cl"
#include "distributions/saddle-point.cl"

// No series or fraction needs half this many terms in the region where it is used.
#define GF_MAX_TERMS 400

// One tail of a distribution, whichever could be computed without cancellation. The variable u is
// log(x) for the gamma distribution and logit(x) for the beta.
typedef struct {
  real log_p;
  real slope;  // |d log_p / du|
  int lower;
} GfTail;

GF_FN GfTail gf_tail(real log_p, real slope, int lower) {
  GfTail tail = {log_p > 0 ? 0 : log_p, slope, lower};
  return tail;
}

GF_FN real gf_probability(GfTail tail, int lower, int log_p) {
  return gf_from_log_tail(tail.log_p, tail.lower, lower, log_p);
}

// a1 / (b1 + a2 / (b2 + ...)) by Steed's method.
typedef struct {
  real sum, change, ratio;
} GfFraction;

GF_FN GfFraction gf_fraction(real a1, real b1) {
  GfFraction fraction = {a1 / b1, a1 / b1, 1 / b1};
  return fraction;
}

// Adds a level, and returns whether the value is still changing.
GF_FN int gf_fraction_extend(GfFraction* fraction, real a, real b) {
  real carried = a * fraction->ratio;
  fraction->ratio = gf_quick_divide(1, b + carried);
  fraction->change *= -carried * fraction->ratio;
  fraction->sum += fraction->change;
  return fabs(fraction->change) > 0.5 * GF_EPSILON * fraction->sum;
}

#define GF_UNIFORM_TERMS 16

// Whether the expansion below is exact to rounding: a shape of 50 or more, and |zeta| < 0.3.
GF_FN int gf_uniform_applies(real shape, real deviance) {
  return shape >= 50 && deviance < 0.045 * shape;
}

// The outer tail of a beta distribution with shapes a <= b = a / ratio, or for ratio = 0 of a
// gamma distribution, by Temme's uniform expansion (1979, 1987), summed by the backward
// recurrence of Gil, Segura and Temme (2012).
//
// Let w be the relative distance from the mean, size = a (1 + ratio), and deviance =
// size zeta^2 / 2. Then w w' = zeta (1 + w) (1 - ratio w), which gives w's series in zeta, and the
// tail is a multiple of the integral of exp(-size zeta^2 / 2) zeta / w. For the gamma
// distribution the compiler folds the coefficients into constants.
GF_FN GfTail gf_uniform_tail(real a, real ratio, real deviance, int lower) {
  // Series of w / zeta, of its square and of its reciprocal.
  real w[GF_UNIFORM_TERMS], square[GF_UNIFORM_TERMS], f[GF_UNIFORM_TERMS];
  w[0] = square[0] = f[0] = 1;
#pragma unroll
  for (int k = 1; k < GF_UNIFORM_TERMS; k++) {
    square[k] = ((1 - ratio) * w[k - 1] - (k > 1 ? ratio * square[k - 2] : 0)) * (2.0 / (k + 2));
    real cross = 0, product = 0;
#pragma unroll
    for (int i = 1; i < k; i++) {
      cross = fma(w[i], w[k - i], cross);
      product = fma(w[i], f[k - i], product);
    }
    w[k] = 0.5 * (square[k] - cross);
    f[k] = -w[k] - product;
  }
  real inverse_size = 1 / (a * (1 + ratio)), root = sqrt(inverse_size);
  real z = sqrt(2 * deviance);
  real zeta = (lower ? -z : z) * root;
  real series = 0;
#pragma unroll
  for (int k = GF_UNIFORM_TERMS - 1; k >= 1; k--) {
    if (k + 2 < GF_UNIFORM_TERMS) f[k] = fma((k + 1) * inverse_size, f[k + 2], f[k]);
    series = fma(series, zeta, f[k]);
  }
  real height = GF_INV_SQRT_2PI / fma(f[2], inverse_size, (real)1);
  real scaled = gf_scaled_normal_tail(z) + (lower ? -series : series) * height * root;
  return gf_tail(log(scaled) - deviance, height * a * root / scaled, lower);
}
