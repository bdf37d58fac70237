// Running sums of floating values, as high + low + huge / GF_SHRINK. Infinities, NaN and values
// whose sum could overflow go to `huge`, where they cannot spoil the compensation.

#if GF_FP64
#define GF_HUGE 0x1p970
#else
#define GF_HUGE 0x1p74f
#endif
#define GF_SHRINK 0x1p-54f
#define GF_CAPPED 1

typedef struct {
  real high;
  real low;
  real huge;
  int falls;  // whether any value is negative
} State;

GF_FN State state_empty(void) {
  const State empty = {0, 0, 0, 0};
  return empty;
}

// Knuth's two-sum gives the rounding error of a + b.
GF_FN real sum_error(real a, real b) {
  const real from_b = (a + b) - a;
  return (a - ((a + b) - from_b)) + (b - from_b);
}

// The first missing value stays.
GF_FN real sum_huge(real a, real b) { return a != a ? a : b != b ? b : a + b; }

GF_FN State state_add(State a, Value0 value) {
  const real x = value;
  a.falls |= x < 0;
  if (fabs(x) < GF_HUGE) {
    a.low += sum_error(a.high, x);
    a.high += x;
  } else {
    a.huge = sum_huge(a.huge, x != x ? x : x * GF_SHRINK);
  }
  return a;
}

GF_FN State state_merge(State a, State b) {
  a.low += sum_error(a.high, b.high) + b.low;
  a.high += b.high;
  if (b.huge != 0) a.huge = sum_huge(a.huge, b.huge);
  a.falls |= b.falls;
  return a;
}

GF_FN Value0 state_result(State a, int* flags) {
  const real sum = a.high + a.low;
  if (a.huge == 0) return sum;
  return a.huge != a.huge ? a.huge : (a.huge + sum * GF_SHRINK) * (1 / GF_SHRINK);
}

GF_FN Value0 state_ceiling(State a) { return a.falls ? (Value0)INFINITY : state_result(a, 0); }
