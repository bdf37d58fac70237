// Sums, or means with GF_MEAN.
#include "reduce/summation.cl"

typedef real Result;
typedef struct {
  Sum sum;
  i64 dropped;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {sum_empty(), 0};
  return empty;
}

GF_FN Accumulator acc_add(Accumulator acc, real x) {
  if (GF_NA_RM && x != x) {
    ++acc.dropped;
  } else {
    acc.sum = sum_add(acc.sum, x, GF_WIDENED);
  }
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, GF_REAL(values.v0))
#if !GF_WIDENED
#define GF_ACCUMULATE_QUICKLY(acc, terms, n) sum_add_smaller(&acc.sum, terms, n)
#endif

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.sum = sum_merge(a.sum, b.sum);
  a.dropped += b.dropped;
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  *out = sum_over(acc.sum, GF_MEAN ? count - acc.dropped : 1);
}
