// What scale() subtracts and divides by. Missing values are left out.
#include "accumulators/moments.cl"
#include "accumulators/sum.cl"

typedef struct {
  Sum sum;  // so that the mean has the bits of colMeans()
  Moments moments;
} Scaling;

GF_FN Scaling scaling_empty(void) {
  const Scaling empty = {sum_empty(), moments_empty()};
  return empty;
}

GF_FN Scaling scaling_add(Scaling acc, real x, int widened) {
  if (x == x) acc.sum = sum_add(acc.sum, x, widened);
  acc.moments = moments_add(acc.moments, x);
  return acc;
}

GF_FN Scaling scaling_merge(Scaling a, Scaling b) {
  const Scaling both = {sum_merge(a.sum, b.sum), moments_merge(a.moments, b.moments)};
  return both;
}

GF_FN real scaling_mean(Scaling acc, i64 count) {
  return sum_over(acc.sum, count - acc.moments.missing);
}

// The root mean square about the mean, or without `centred` about zero.
GF_FN real scaling_spread(Scaling acc, i64 count, real mean, int centred) {
  const i64 present = count - acc.moments.missing;
  // scale() drops the values that centring has made NaN.
  const int none_left = centred ? acc.moments.finite == 0 || mean != mean : present == 0;
  const real square = mean_square_about(acc.moments, centred ? mean : 0, max(present - 1, (i64)1));
  return none_left ? 0 : present > acc.moments.finite ? GF_INF : sqrt(square);
}
