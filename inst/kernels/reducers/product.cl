// Products as (high + low) * 2^exponent: only the result can overflow, and rounding errors do not
// grow with the length.
#include "core/fused.cl"

typedef real Result;
typedef struct {
  real high;
  real low;
  real special;  // the product of the zeros, infinities and NaN
  i64 exponent;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {1, 0, 1, 0};
  return empty;
}

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  const real high = a.high * b.high;
  const real low = fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high);
  // Both factors were at least 1/2 in size, so one doubling restores that.
  const int shift = fabs(high) < 0.5f;
  a.high = high * (1 + shift);
  a.low = low * (1 + shift);
  a.exponent += b.exponent - shift;
  const int missing = a.special != a.special || b.special != b.special;
  a.special = missing ? gf_missing(a.special, b.special) : a.special * b.special;
  return a;
}

GF_FN Accumulator acc_add(Accumulator acc, real x) {
  Accumulator factor = acc_empty();
  if (x != 0 && fabs(x) < GF_INF) {
    int exponent;
    factor.high = frexp(x, &exponent);
    factor.exponent = exponent;
  } else if (!GF_NA_RM || x == x) {
    factor.special = x;
  }
  return acc_merge(acc, factor);
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, GF_REAL(values.v0))

GF_FN real acc_product(Accumulator acc) {
  const int exponent = (int)max(min(acc.exponent, (i64)4000), (i64)-4000);
  return acc.special != acc.special ? acc.special
         : acc.special != 1         ? acc.special * (acc.high < 0 ? -1 : 1)
                                    : ldexp(acc.high + acc.low, exponent);
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  *out = acc_product(acc);
}
