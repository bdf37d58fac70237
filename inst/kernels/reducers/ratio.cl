// The sum of the first root over the sum of the second.
#include "reduce/summation.cl"

typedef real Result;
typedef struct {
  Sum above;
  Sum below;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {sum_empty(), sum_empty()};
  return empty;
}

GF_FN Accumulator acc_add(Accumulator acc, real above, real below) {
  acc.above = sum_add(acc.above, above, 0);
  acc.below = sum_add(acc.below, below, 0);
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, values.v0, values.v1)

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.above = sum_merge(a.above, b.above);
  a.below = sum_merge(a.below, b.below);
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  const real above = sum_over(acc.above, 1);
  const real below = sum_over(acc.below, 1);
  *out = above != above || below != below ? gf_missing(above, below) : above / below;
}
