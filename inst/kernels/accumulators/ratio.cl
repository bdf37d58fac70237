// One sum over another.
#include "accumulators/sum.cl"

typedef struct {
  Sum above;
  Sum below;
} Ratio;

GF_FN Ratio ratio_empty(void) {
  const Ratio empty = {sum_empty(), sum_empty()};
  return empty;
}

GF_FN Ratio ratio_add(Ratio acc, real above, real below) {
  acc.above = sum_add(acc.above, above, 0);
  acc.below = sum_add(acc.below, below, 0);
  return acc;
}

GF_FN Ratio ratio_merge(Ratio a, Ratio b) {
  a.above = sum_merge(a.above, b.above);
  a.below = sum_merge(a.below, b.below);
  return a;
}

GF_FN real ratio_value(Ratio acc) {
  const real above = sum_total(acc.above);
  const real below = sum_total(acc.below);
  return above != above || below != below ? gf_missing(above, below) : above / below;
}
