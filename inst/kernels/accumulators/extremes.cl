// The least value, the greatest, and a missing value if there is one.
#include "accumulators/ordered.cl"

typedef struct {
  GF_VALUE least;
  GF_VALUE greatest;
  GF_VALUE missing;
} Extremes;

GF_FN Extremes extremes_empty(void) {
  const Extremes empty = {GF_TOP, -GF_TOP, 0};
  return empty;
}

GF_FN Extremes extremes_add(Extremes acc, GF_VALUE x) {
  if (GF_IS_MISSING(x)) {
    acc.missing = GF_EITHER_MISSING(acc.missing, x);
  } else {
    acc.least = x < acc.least ? x : acc.least;
    acc.greatest = x > acc.greatest ? x : acc.greatest;
  }
  return acc;
}

GF_FN Extremes extremes_merge(Extremes a, Extremes b) {
  a.least = b.least < a.least ? b.least : a.least;
  a.greatest = b.greatest > a.greatest ? b.greatest : a.greatest;
  a.missing = GF_EITHER_MISSING(a.missing, b.missing);
  return a;
}

// As R's min(), max(), any() and all(). The last two are for logical values.
GF_FN GF_VALUE extremes_min(Extremes a) { return GF_IS_MISSING(a.missing) ? a.missing : a.least; }
GF_FN GF_VALUE extremes_max(Extremes a) {
  return GF_IS_MISSING(a.missing) ? a.missing : a.greatest;
}
GF_FN GF_VALUE extremes_any(Extremes a) { return a.greatest > 0 ? 1 : a.missing; }
GF_FN GF_VALUE extremes_all(Extremes a) {
  return a.least == 0 ? 0 : GF_IS_MISSING(a.missing) ? a.missing : 1;
}
