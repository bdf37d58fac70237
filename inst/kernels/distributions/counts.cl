// What the discrete distributions share: R's reading of a count, and the search for a quantile.

#include "distributions/incomplete.cl"
#include "distributions/qnorm.cl"

// Whether x can have mass. A fraction has none, and a warning.
GF_FN int gf_is_count(real x, int* flags) {
  if (gf_is_fractional(x)) {
    *flags |= GF_WARN_NON_INTEGER;
    return 0;
  }
  return x >= 0 && x < GF_INF;
}

// The largest count that q covers.
GF_FN real gf_count_floor(real q) { return floor(q + 1e-7); }

// A search for the least count whose distribution function reaches p: strides of growing length
// from a guess until the answer is bracketed, then bisection.
typedef struct {
  real k;       // the count to try next
  real missed;  // the largest count known to fall short
  real answer;  // the least count known to reach p
  real stride;
  real target;  // the logarithm of p, loosened
  int lower;
} GfSearch;

// Strides square, so about 12 span every double; 10 geometric and 53 plain bisections follow.
#define GF_MAX_PROBES 100

// The quantile of a probability that was itself computed at a count must be that count, although
// two correct libraries round the probability differently. So p is loosened by R's own margin and
// by the rounding of the distribution function, which grows with the spread and into the tail.
GF_FN real gf_loosened_log(real p, int log_p, int lower, real z, real sd) {
  real target = p, margin = 0;
  if (!log_p) {
    if (lower || 1 - p > 32 * GF_EPSILON) p *= lower ? 1 - 8 * GF_EPSILON : 1 + 8 * GF_EPSILON;
    target = log(p);
    // Half a unit in the last place of a probability near 1.
    margin = 0.25 * GF_EPSILON;
  }
  real depth = fmin(fabs(z), (real)40);
  real spread = 2 * fmin(sd, (real)1e4) * (1 + depth);
  margin += GF_EPSILON * ((GF_BY_PRECISION(1024, 128) + 4 * depth * depth) * -target +
                          spread * fmin(-target, (real)1));
  return lower ? target - margin : target + margin;
}

// For an interior p. The guess is Cornish and Fisher's.
GF_CALLED_FN GfSearch gf_search(real p, int lower, int log_p, real mean, real sd, real skew_sd,
                                real last) {
  real z = gf_normal_quantile(p, lower, log_p);
  real guess = rint(mean + sd * z + skew_sd * (z * z - 1) / 6);
  real k = fmin(fmax(guess, (real)0), fmin(last - 1, GF_REAL_MAX));
  GfSearch search = {k,
                     -1,
                     last,
                     fmax((real)1, floor(k * GF_EPSILON * 2)),
                     gf_loosened_log(p, log_p, lower, z, sd),
                     lower};
  return search;
}

// Takes the logarithm of the search's tail at search->k, and returns whether to go on.
GF_FN int gf_search_advance(GfSearch* search, real log_tail) {
  int reached = search->lower ? log_tail >= search->target : log_tail <= search->target;
  if (reached) {
    search->answer = search->k;
  } else {
    search->missed = search->k;
  }
  real low = search->missed, high = search->answer, stride = search->stride;
  real next = reached ? high - stride : fmin(low + stride, GF_REAL_MAX);
  search->stride = stride * fmax((real)2, floor(stride / 16));
  if (!(next > low && next < high)) {
    next = floor(high > 4 * (low + 2) ? sqrt(low + 2) * sqrt(high) : 0.5 * low + 0.5 * high);
  }
  search->k = next;
  return next > low && next < high;
}
