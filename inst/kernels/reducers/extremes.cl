// The least value, the greatest, and a missing value if there is one.
#include "fused.cl"

#if GF_FLOATING
#define GF_TOP INFINITY
#define GF_IS_MISSING(x) ((x) != (x))
#define GF_EITHER_MISSING(a, b) gf_missing(a, b)
#else
#define GF_TOP GF_INT_MAX
#define GF_IS_MISSING(x) ((x) == GF_NA_INT)
#define GF_EITHER_MISSING(a, b) min(a, b)
#endif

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
  out[0] = acc.least;
  out[stride] = acc.greatest;
  out[2 * stride] = acc.missing;
}
