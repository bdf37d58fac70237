// The greatest value and the runner-up, for max.col()'s random ties.
#include "core/fused.cl"

// Relative to the largest finite magnitude.
#define GF_TIE_TOLERANCE ((real)1 / 100000)

typedef struct {
  i64 position;  // -1 before any value
  real best;
  real second;
  real magnitude;
  int missing;
} Leaders;

GF_FN Leaders leaders_empty(void) {
  const Leaders empty = {-1, -GF_INF, -GF_INF, 0, 0};
  return empty;
}

GF_FN Leaders leaders_merge(Leaders a, Leaders b) {
  a.second = fmax(fmin(a.best, b.best), fmax(a.second, b.second));
  if (a.position < 0 || b.best > a.best) {
    a.position = b.position;
    a.best = b.best;
  }
  a.magnitude = fmax(a.magnitude, b.magnitude);
  a.missing |= b.missing;
  return a;
}

GF_FN Leaders leaders_add(Leaders acc, real x, i64 position) {
  const Leaders one = {position, x, -GF_INF, fabs(x) < GF_INF ? fabs(x) : 0, x != x};
  return leaders_merge(acc, one);
}
#define GF_MOVE(acc, by) acc.position += acc.position < 0 ? 0 : (by)

// Counted from 1. This and the next are NA if any value is missing.
GF_FN real leaders_position(Leaders acc) { return acc.missing ? GF_NA : acc.position + 1; }
// The least value that ties with the greatest.
GF_FN real leaders_threshold(Leaders acc) {
  return acc.missing ? GF_NA : acc.best - GF_TIE_TOLERANCE * acc.magnitude;
}
GF_FN int leaders_tie(Leaders acc, i64 count) {
  return count > 1 && acc.second >= leaders_threshold(acc);
}
