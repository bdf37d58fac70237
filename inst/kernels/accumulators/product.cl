// Products as (high + low) * 2^exponent: only the result can overflow, and rounding errors do not
// grow with the length.
#include "core/fused.cl"

// `high` stays within a factor GF_RANGE of 1, so that the product of two, and its rounding error,
// neither overflow nor underflow.
#if GF_FP64
#define GF_RANGE 0x1p400
#define GF_RANGE_BITS 400
#define GF_HALF_RANGE 0x1p200
#else
#define GF_RANGE 0x1p40f
#define GF_RANGE_BITS 40
#define GF_HALF_RANGE 0x1p20f
#endif

typedef struct {
  real high;
  real low;
  real special;  // the product of the zeros, infinities and NaN
  i64 exponent;
} Product;

GF_FN Product product_empty(void) {
  const Product empty = {1, 0, 1, 0};
  return empty;
}

GF_FN Product product_merge(Product a, Product b) {
  const real high = a.high * b.high;
  const real low = fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high);
  const int large = !gf_is_within(high, GF_HALF_RANGE),
            small = gf_is_within(high, 1 / GF_HALF_RANGE);
  const real scale = large ? 1 / GF_RANGE : small ? GF_RANGE : 1;
  a.high = high * scale;
  a.low = low * scale;
  a.exponent += b.exponent + (large - small) * GF_RANGE_BITS;
  const int missing = a.special != a.special || b.special != b.special;
  a.special = missing ? gf_missing(a.special, b.special) : a.special * b.special;
  return a;
}

GF_FN Product product_add(Product acc, real x) {
  const real high = acc.high * x;
  if (gf_is_within(high, GF_RANGE) && !gf_is_within(high, 1 / GF_RANGE)) {
    acc.low = fma(acc.low, x, fma(acc.high, x, -high));
    acc.high = high;
    return acc;
  }
  Product factor = product_empty();
  if (x != 0 && fabs(x) < GF_INF) {
    int exponent;
    factor.high = frexp(x, &exponent);
    factor.exponent = exponent;
  } else {
    factor.special = x;
  }
  return product_merge(acc, factor);
}

GF_FN real product_total(Product acc) {
  if (acc.special != acc.special) return acc.special;
  if (acc.special != 1) return acc.high < 0 ? -acc.special : acc.special;
  if (acc.exponent == 0) return acc.high + acc.low;
  return ldexp(acc.high + acc.low, (int)max(min(acc.exponent, (i64)4000), (i64)-4000));
}
