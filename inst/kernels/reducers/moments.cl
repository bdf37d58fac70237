// The mean and the spread in one pass. Deviations are taken from a shift that follows the running
// mean, so nothing large cancels (Chan, Golub and LeVeque 1983, The American Statistician 37).
//
// The outputs are the variance, or with GF_SCALING the mean and the root mean square that scale()
// divides by, which is about zero unless GF_CENTRED.
#include "reduce/summation.cl"

// Values between moves of the shift, each of which costs a division. A power of two.
#define GF_SHIFT_PERIOD 32

typedef real Result;
typedef struct {
  Sum sum;     // of the values that are not missing, so that the mean is colMeans()'s
  real shift;  // this and the next three cover the finite values
  real deviations;
  real squares;
  i64 finite;
  i64 missing;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {sum_empty(), 0, 0, 0, 0, 0};
  return empty;
}

GF_FN Accumulator shifted_to(Accumulator acc, real shift) {
  const real step = acc.shift - shift;
  const real deviations = fma((real)acc.finite, step, acc.deviations);
  acc.squares = fma(step, acc.deviations + deviations, acc.squares);
  acc.deviations = deviations;
  acc.shift = shift;
  return acc;
}

GF_FN Accumulator acc_add(Accumulator acc, real x) {
  if (x != x) {
    ++acc.missing;
    return acc;
  }
  if (GF_SCALING) acc.sum = sum_add(acc.sum, x, GF_WIDENED);
  if (fabs(x) == GF_INF) return acc;
  if (acc.finite == 0) acc.shift = x;
  const real deviation = x - acc.shift;
  acc.deviations += deviation;
  acc.squares = fma(deviation, deviation, acc.squares);
  if ((++acc.finite & (GF_SHIFT_PERIOD - 1)) != 0) return acc;
  return shifted_to(acc, acc.shift + acc.deviations / acc.finite);
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, GF_REAL(values.v0))

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  if (GF_SCALING) a.sum = sum_merge(a.sum, b.sum);
  a.missing += b.missing;
  if (b.finite == 0) return a;
  if (a.finite == 0) a.shift = b.shift;
  const real deviations = fma((real)b.finite, b.shift - a.shift, a.deviations + b.deviations);
  a = shifted_to(a, a.shift + deviations / (a.finite + b.finite));
  b = shifted_to(b, a.shift);
  a.deviations += b.deviations;
  a.squares += b.squares;
  a.finite += b.finite;
  return a;
}

// An overflow may have turned into NaN on the way.
GF_FN real mean_square_about(Accumulator acc, real centre, i64 divisor) {
  const real squares = shifted_to(acc, centre).squares;
  return squares < GF_INF && squares > -GF_INF ? fmax(squares, (real)0) / divisor : GF_INF;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  const i64 present = count - acc.missing;
  const int infinite = present > acc.finite;
#if GF_SCALING
  const real mean = sum_over(acc.sum, present);
  // scale() drops the values that centring has made NaN.
  const int none_left = GF_CENTRED ? acc.finite == 0 || mean != mean : present == 0;
  const real square = mean_square_about(acc, GF_CENTRED ? mean : 0, max(present - 1, (i64)1));
  out[0] = mean;
  out[stride] = none_left ? 0 : infinite ? GF_INF : sqrt(square);
#else
  const real mean = acc.shift + acc.deviations / acc.finite;
  const int unknown = present < 2 || (!GF_NA_RM && acc.missing > 0);
  *out = unknown ? GF_NA : infinite ? GF_NAN : mean_square_about(acc, mean, present - 1);
#endif
}
