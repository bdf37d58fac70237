// Where the least value is, or with GF_GREATEST the greatest: the first such place, or with GF_LAST
// the last.
#include "accumulators/ordered.cl"

#define GF_BEATS(a, b) (GF_GREATEST ? (a) > (b) : (a) < (b))

typedef struct {
  i64 position;  // -1 before any value
  GF_VALUE best;
  int missing;
} Position;

GF_FN Position position_empty(void) {
  const Position empty = {-1, 0, 0};
  return empty;
}

GF_FN Position position_merge(Position a, Position b) {
  const int wins_tie = GF_LAST ? b.position > a.position : b.position < a.position;
  const int wins = a.position < 0 || GF_BEATS(b.best, a.best) || (b.best == a.best && wins_tie);
  if (b.position >= 0 && wins) {
    a.position = b.position;
    a.best = b.best;
  }
  a.missing |= b.missing;
  return a;
}

GF_FN Position position_add(Position acc, GF_VALUE x, i64 position, int na_rm) {
  const Position one = {GF_IS_MISSING(x) ? -1 : position, x, !na_rm && GF_IS_MISSING(x)};
  return position_merge(acc, one);
}
#define GF_MOVE(acc, by) acc.position += acc.position < 0 ? 0 : (by)

// It is not if all values are missing or, without `na_rm`, any is.
GF_FN int position_is_known(Position acc) { return acc.position >= 0 && !acc.missing; }
