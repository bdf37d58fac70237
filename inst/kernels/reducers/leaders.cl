// For max.col()'s random ties. The outputs are a position of the greatest value, counted from 1,
// the least value that ties with it, and 1 if another value does. NA, NA and 0 if any is missing.
#include "core/fused.cl"

// Relative to the largest finite magnitude.
#define GF_TIE_TOLERANCE ((real)1 / 100000)

typedef real Result;
typedef struct {
  i64 position;  // -1 before any value
  real best;
  real second;
  real magnitude;
  int missing;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {-1, -GF_INF, -GF_INF, 0, 0};
  return empty;
}

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.second = fmax(fmin(a.best, b.best), fmax(a.second, b.second));
  if (a.position < 0 || b.best > a.best) {
    a.position = b.position;
    a.best = b.best;
  }
  a.magnitude = fmax(a.magnitude, b.magnitude);
  a.missing |= b.missing;
  return a;
}

GF_FN Accumulator acc_add(Accumulator acc, real x, i64 position) {
  const Accumulator one = {position, x, -GF_INF, fabs(x) < GF_INF ? fabs(x) : 0, x != x};
  return acc_merge(acc, one);
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, GF_REAL(values.v0), position)
#define GF_MOVE(acc, by) acc.position += acc.position < 0 ? 0 : (by)

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  const real threshold = acc.best - GF_TIE_TOLERANCE * acc.magnitude;
  out[0] = acc.missing ? GF_NA : acc.position + 1;
  out[stride] = acc.missing ? GF_NA : threshold;
  out[2 * stride] = !acc.missing && count > 1 && acc.second >= threshold;
}
