// Poisson and binomial random values: inversion for a small mean, and otherwise transformed
// rejection (Hoermann 1993: PTRS in Insurance: Mathematics and Economics 12, BTRS in Journal of
// Statistical Computation and Simulation 46).

#include "distributions/saddle-point.cl"
#include "random/philox.cl"

// The rejection methods' constants hold from this mean on.
#define GF_REJECTION_MIN_MEAN 10
// An attempt succeeds at least 7 times in 10, and a mean below 10 leaves 1e-30 beyond 64.
#define GF_COUNT_ATTEMPTS 64
#define GF_INVERSION_MAX 64

// Inversion where mass(k) / mass(k - 1) = (start - decline * k) / k. Both sides are scaled by k!
// to save the divisions, and by a power of 16 to stay within range.
GF_CALLED_FN real gf_count_by_inversion(u64 key, i64 index, real mass_at_zero, real start,
                                        real decline, real last) {
  // Rounding can leave the masses' sum just short of the uniform value; then another is drawn.
  for (u32 attempt = 0; attempt < GF_COUNT_ATTEMPTS; attempt++) {
    real left = gf_unit(gf_philox(key, index, attempt, 1).first), mass = mass_at_zero;
    for (real k = 0; k <= fmin(last, (real)GF_INVERSION_MAX); k += 1) {
      if (left <= mass) return k;
      left = (left - mass) * (0.0625 * (k + 1));
      mass *= 0.0625 * fma(-decline, k + 1, start);
    }
  }
  return 0;
}

// The hat of transformed rejection: a count is floor((2 a / margin + b) u + centre).
typedef struct {
  real a, b, centre, squeeze, height;
} GfHat;

// Proposes a count. It is to be accepted if `level` is at most its mass; the squeeze gives 0.
GF_FN real gf_propose_count(GfHat hat, GfBlock block, real* level) {
  real u = gf_unit(block.first) - 0.5, v = gf_unit(block.second);
  real margin = 0.5 - fabs(u), inverse = 1 / margin;
  int squeezed = margin >= 0.07 && v <= hat.squeeze;
  *level = squeezed ? 0 : v * hat.height / fma(hat.a * inverse, inverse, hat.b);
  return floor(fma(fma(2 * hat.a, inverse, hat.b), u, hat.centre));
}

GF_CALLED_FN real gf_poisson_by_rejection(u64 key, i64 index, real lambda, real log_lambda) {
  real b = 0.931 + 2.53 * sqrt(lambda);
  GfHat hat = {-0.059 + 0.02483 * b, b, lambda + 0.43, 0.9277 - 3.6224 / (b - 2),
               1.1239 + 1.1328 / (b - 3.4)};
  for (u32 attempt = 0; attempt < GF_COUNT_ATTEMPTS; attempt++) {
    real level;
    real k = gf_propose_count(hat, gf_philox(key, index, attempt, 1), &level);
    if (!(k >= 0 && k < GF_INF)) continue;
    if (level == 0 || level <= exp(gf_log_poisson(k, lambda, log_lambda, gf_poisson_term(k))))
      return k;
  }
  return floor(lambda);
}

// What a value needs of lambda: exp(-lambda) for inversion, log(lambda) for rejection.
GF_FN real gf_rpois_constant(real lambda) {
  return lambda < GF_REJECTION_MIN_MEAN ? exp(-lambda) : log(lambda);
}

GF_FN real gf_rpois(i64 index, u64 key, real lambda, real constant_term) {
  if (!(lambda >= 0 && lambda < GF_INF)) return GF_NAN;
  if (lambda >= GF_REJECTION_MIN_MEAN)
    return gf_poisson_by_rejection(key, index, lambda, constant_term);
  return gf_count_by_inversion(key, index, constant_term, lambda, 0, GF_INF);
}

// gf_log_binomial() at k, less the part that depends on n alone.
GF_CALLED_FN real gf_binomial_log_weight(real k, real n, GfPoint point) {
  return gf_log_binomial(k, n - k, point, gf_binomial_term_given(k, n - k, 0));
}

GF_CALLED_FN real gf_binomial_by_rejection(u64 key, i64 index, real n, GfPoint point,
                                           real mode_weight) {
  real sd = sqrt(n * point.x * point.y), b = 1.15 + 2.53 * sd;
  GfHat hat = {-0.0873 + 0.0248 * b + 0.01 * point.x, b, n * point.x + 0.5, 0.92 - 4.2 / b,
               (2.83 + 5.1 / b) * sd};
  for (u32 attempt = 0; attempt < GF_COUNT_ATTEMPTS; attempt++) {
    real level;
    real k = gf_propose_count(hat, gf_philox(key, index, attempt, 1), &level);
    if (!(k >= 0 && k <= n)) continue;
    if (level == 0 || level <= exp(gf_binomial_log_weight(k, n, point) - mode_weight)) return k;
  }
  return floor(n * point.x);
}

// The rarer of the two outcomes is the one counted.
GF_FN real gf_rarer(real prob) { return fmin(prob, 1 - prob); }

// The mass at 0 for inversion; the mode's log weight for rejection.
GF_FN real gf_rbinom_constant(real size, real prob) {
  real p = gf_rarer(prob);
  if (!(size * p >= GF_REJECTION_MIN_MEAN)) return exp(size * log1p(-p));
  return gf_binomial_log_weight(floor((size + 1) * p), size, gf_point_at(p));
}

GF_FN real gf_rbinom(i64 index, u64 key, real size, real prob, real constant_term) {
  if (!(size >= 0 && size < GF_INF && size == rint(size) && prob >= 0 && prob <= 1)) return GF_NAN;
  if (size == 1) return gf_unit(gf_random_bits(key, index)) < prob;
  real p = gf_rarer(prob), odds = p / (1 - p);
  real k = size * p < GF_REJECTION_MIN_MEAN
               ? gf_count_by_inversion(key, index, constant_term, (size + 1) * odds, odds, size)
               : gf_binomial_by_rejection(key, index, size, gf_point_at(p), constant_term);
  return prob > 0.5 ? size - k : k;
}
