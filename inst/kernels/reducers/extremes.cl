// The least value, the greatest, and a missing value if there is one. With GF_ONLY, the one output
// is that field, or else the missing value.
#include "reducers/ordered.cl"

typedef GF_VALUE Result;
typedef struct {
  Result least;
  Result greatest;
  Result missing;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {GF_TOP, -GF_TOP, 0};
  return empty;
}

GF_FN Accumulator acc_add(Accumulator acc, Result x) {
  if (GF_IS_MISSING(x)) {
    acc.missing = GF_EITHER_MISSING(acc.missing, x);
  } else {
    acc.least = x < acc.least ? x : acc.least;
    acc.greatest = x > acc.greatest ? x : acc.greatest;
  }
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, values.v0)

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.least = b.least < a.least ? b.least : a.least;
  a.greatest = b.greatest > a.greatest ? b.greatest : a.greatest;
  a.missing = GF_EITHER_MISSING(a.missing, b.missing);
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
#ifdef GF_ONLY
  *out = GF_IS_MISSING(acc.missing) ? acc.missing : acc.GF_ONLY;
#else
  out[0] = acc.least;
  out[stride] = acc.greatest;
  out[2 * stride] = acc.missing;
#endif
}
