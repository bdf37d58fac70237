// Running sums of floating values. The first missing value stays.
#include "accumulators/sum.cl"

#define GF_FLOATING_SUM 1

// `falls` is whether any value is negative. It is as wide as a real, because NVIDIA's OpenCL
// miscompiles this struct when it has padding.
typedef struct {
  Sum sum;
#if GF_FP64
  i64 falls;
#else
  int falls;
#endif
} State;

GF_FN State state_empty(void) {
  const State empty = {sum_empty(), 0};
  return empty;
}

// Plain values and states have no huge part, so their forms need no branch.
GF_FN int is_plain(Value0 x) { return gf_is_within(x, GF_HUGE); }
GF_FN int is_plain_state(State a) { return a.sum.huge == 0; }
GF_FN Value0 plain_result(State a) { return a.sum.high + a.sum.low; }

GF_FN State plain_add(State a, Value0 x) {
  a.sum = add_exactly(a.sum, x);
  a.falls |= x < 0;
  return a;
}

GF_FN real later_huge(real a, real b) { return a != a ? a : b != b ? b : a + b; }

GF_FN State state_add(State a, Value0 x) {
  if (is_plain(x)) return plain_add(a, x);
  a.sum.huge = later_huge(a.sum.huge, x != x ? (real)x : (real)x * GF_SHRINK);
  a.falls |= x < 0;
  return a;
}

GF_FN State state_merge(State a, State b) {
  // b's halves and the rounding error are summed first, so that a small b cannot lower a.
  const Sum high = {a.sum.high, b.sum.low, 0};
  const Sum both = add_exactly(high, b.sum.high);
  a.sum.high = both.high;
  a.sum.low += both.low;
  if (!is_plain_state(b)) a.sum.huge = later_huge(a.sum.huge, b.sum.huge);
  a.falls |= b.falls;
  return a;
}

GF_FN Value0 state_result(State a, int* flags) { return (Value0)sum_total(a.sum); }

GF_FN Value0 state_ceiling(State a) { return a.falls ? (Value0)INFINITY : state_result(a, 0); }
