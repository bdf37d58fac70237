// Eight sums of products, to which the user adds directly.

typedef struct {
  real sums[8];
} Dots;

GF_FN Dots dots_empty(void) {
  const Dots empty = {{0, 0, 0, 0, 0, 0, 0, 0}};
  return empty;
}

GF_FN Dots dots_merge(Dots a, Dots b) {
#pragma unroll
  for (int i = 0; i < 8; ++i) a.sums[i] += b.sums[i];
  return a;
}
