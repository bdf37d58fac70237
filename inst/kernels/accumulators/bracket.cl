// One pass of a Selection (translate/select.cl) over a vector: the least and the greatest key in
// the selection's range, and the least above it.
#include "translate/select.cl"

typedef struct {
  u64 least, greatest, above;
  int missing;
} Bracket;

GF_FN Bracket bracket_empty(void) {
  const Bracket empty = {GF_NO_KEY, 0, GF_NO_KEY, 0};
  return empty;
}

GF_TEAM_FN Bracket bracket_add(Bracket acc, real x, Call* call, Selection* selection) {
  const u64 key = gf_key_of(x);
  if (x != x) {
    acc.missing = 1;
  } else if (key > selection->high) {
    acc.above = min(acc.above, key);
  } else if (key >= selection->low) {
    acc.least = min(acc.least, key);
    acc.greatest = max(acc.greatest, key);
    gf_select_take(call, selection, key);
  }
  return acc;
}

GF_FN Bracket bracket_merge(Bracket a, Bracket b) {
  const Bracket both = {min(a.least, b.least), max(a.greatest, b.greatest), min(a.above, b.above),
                        a.missing | b.missing};
  return both;
}
