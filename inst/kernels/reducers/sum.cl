// Sums and means, compensated so that they are at least as accurate as R's long double.
// GF_WIDENED values have fewer bits than `real`, which then needs no compensation.
#include "fused.cl"

// Larger values are summed apart, scaled down, so that no partial sum overflows. Infinities and
// NaN go there too, where they cannot spoil the compensation.
#if GF_FP64
#define GF_HUGE 0x1p970
#else
#define GF_HUGE 0x1p74f
#endif
#define GF_SHRINK 0x1p-54f

typedef real Result;
typedef struct {
  real high;
  real low;
  real huge;
  i64 dropped;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {0, 0, 0, 0};
  return empty;
}

// Knuth's two-sum.
GF_FN Accumulator add_exactly(Accumulator acc, real x) {
  const real total = acc.high + x;
  const real from_x = total - acc.high;
  acc.low += (acc.high - (total - from_x)) + (x - from_x);
  acc.high = total;
  return acc;
}

GF_FN real add_huge(real a, real b) { return a != a || b != b ? gf_missing(a, b) : a + b; }

GF_FN Accumulator acc_add(Accumulator acc, real x) {
  if (fabs(x) < GF_HUGE) {
    if (!GF_WIDENED) return add_exactly(acc, x);
    acc.high += x;
  } else if (GF_NA_RM && x != x) {
    ++acc.dropped;
  } else {
    acc.huge = add_huge(acc.huge, x != x ? x : x * GF_SHRINK);
  }
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, GF_REAL(values.v0))

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a = add_exactly(a, b.high);
  a.low += b.low;
  a.huge = add_huge(a.huge, b.huge);
  a.dropped += b.dropped;
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  const real divisor = GF_MEAN ? count - acc.dropped : 1;
  if (acc.huge != acc.huge) {
    *out = acc.huge;
  } else if (acc.huge != 0) {
    *out = (acc.huge + (acc.high + acc.low) * GF_SHRINK) / divisor / GF_SHRINK;
  } else {
    // Dividing both halves makes the mean of a constant exact.
    const real quotient = acc.high / divisor;
    *out = quotient + (fma(-quotient, divisor, acc.high) + acc.low) / divisor;
  }
}
