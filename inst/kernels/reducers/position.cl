// Where the least value is, or with GF_GREATEST the greatest, counted from 1: the first such place,
// or with GF_LAST the last. GF_NOWHERE if all values are missing or, without GF_NA_RM, any is.
#include "reducers/ordered.cl"

#define GF_BEATS(a, b) (GF_GREATEST ? (a) > (b) : (a) < (b))

typedef GF_POSITION Result;
typedef struct {
  i64 position;  // -1 before any value
  GF_VALUE best;
  int missing;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {-1, 0, 0};
  return empty;
}

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  const int wins_tie = GF_LAST ? b.position > a.position : b.position < a.position;
  const int wins = a.position < 0 || GF_BEATS(b.best, a.best) || (b.best == a.best && wins_tie);
  if (b.position >= 0 && wins) {
    a.position = b.position;
    a.best = b.best;
  }
  a.missing |= b.missing;
  return a;
}

GF_FN Accumulator acc_add(Accumulator acc, GF_VALUE x, i64 position) {
  const Accumulator one = {GF_IS_MISSING(x) ? -1 : position, x, !GF_NA_RM && GF_IS_MISSING(x)};
  return acc_merge(acc, one);
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, values.v0, position)
#define GF_MOVE(acc, by) acc.position += acc.position < 0 ? 0 : (by)

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  *out = acc.position < 0 || acc.missing ? GF_NOWHERE : (Result)(acc.position + 1);
}
