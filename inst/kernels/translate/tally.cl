// Running summaries inside a translated function. They share one struct so that a team can pass
// any of them through one block of local memory. `kind` is always a literal.
#include "reduce/summation.cl"

#define GF_TALLY_SUM 0        // a, b and c are a Sum
#define GF_TALLY_WHOLE_SUM 1  // a, since sums of integers are exact
#define GF_TALLY_PRODUCT 2    // a * 2^b, so that only the result can overflow
#define GF_TALLY_EXTREMES 3   // the least, the greatest, and a missing value or 0
#define GF_TALLY_COUNT 4

typedef struct {
  real a;
  real b;
  real c;
  int count;
  int fault;
} Tally;

GF_FN Tally gf_tally_start(int kind) {
  Tally tally = {0, 0, 0, 0, 0};
  if (kind == GF_TALLY_PRODUCT) tally.a = 1;
  if (kind == GF_TALLY_EXTREMES) {
    tally.a = GF_INF;
    tally.b = -GF_INF;
  }
  return tally;
}

GF_FN Sum gf_tally_as_sum(Tally tally) {
  const Sum sum = {tally.a, tally.b, tally.c};
  return sum;
}

GF_FN Tally gf_tally_with_sum(Tally tally, Sum sum) {
  tally.a = sum.high;
  tally.b = sum.low;
  tally.c = sum.huge;
  return tally;
}

GF_FN Tally gf_tally_times(Tally tally, real x) {
  const real product = tally.a * x;
  if (fabs(product) > 0x1p-900 && fabs(product) < GF_INF) {
    tally.a = product;
  } else if (fabs(tally.a) < GF_INF && fabs(x) < GF_INF) {
    int first, second;
    tally.a = frexp(tally.a, &first) * frexp(x, &second);
    tally.b += first + second;
  } else {
    tally.a = tally.a != tally.a || x != x ? gf_missing(tally.a, x) : product;
  }
  return tally;
}

GF_FN Tally gf_tally_add(int kind, Tally tally, real x) {
  ++tally.count;
  if (kind == GF_TALLY_SUM) return gf_tally_with_sum(tally, sum_add(gf_tally_as_sum(tally), x, 0));
  if (kind == GF_TALLY_PRODUCT) return gf_tally_times(tally, x);
  if (x != x) {
    tally.c = gf_missing(tally.c, x);
  } else if (kind == GF_TALLY_WHOLE_SUM) {
    tally.a += x;
  } else {
    tally.a = x < tally.a ? x : tally.a;
    tally.b = x > tally.b ? x : tally.b;
  }
  return tally;
}

GF_FN Tally gf_tally_merge(int kind, Tally tally, Tally other) {
  tally.count += other.count;
  tally.fault = max(tally.fault, other.fault);
  if (kind == GF_TALLY_SUM) {
    return gf_tally_with_sum(tally, sum_merge(gf_tally_as_sum(tally), gf_tally_as_sum(other)));
  }
  if (kind == GF_TALLY_PRODUCT) {
    tally.b += other.b;
    return gf_tally_times(tally, other.a);
  }
  tally.c = gf_missing(tally.c, other.c);
  if (kind == GF_TALLY_WHOLE_SUM) tally.a += other.a;
  if (kind == GF_TALLY_EXTREMES) {
    tally.a = other.a < tally.a ? other.a : tally.a;
    tally.b = other.b > tally.b ? other.b : tally.b;
  }
  return tally;
}

GF_FN real gf_tally_sum(Tally tally) {
  return tally.c == 0 ? tally.a + tally.b : sum_over(gf_tally_as_sum(tally), 1);
}
GF_FN real gf_tally_mean(Tally tally) { return sum_over(gf_tally_as_sum(tally), tally.count); }
GF_FN real gf_tally_product(Tally tally) {
  if (tally.b == 0 || tally.a != tally.a) return tally.a;
  return ldexp(tally.a, (int)fmax(fmin(tally.b, (real)4000), (real)-4000));
}
GF_FN real gf_tally_least(Tally tally) { return tally.c != tally.c ? tally.c : tally.a; }
GF_FN real gf_tally_greatest(Tally tally) { return tally.c != tally.c ? tally.c : tally.b; }
GF_FN int gf_tally_any(Tally tally) { return tally.b > 0 ? 1 : tally.c != tally.c ? GF_NA_INT : 0; }
GF_FN int gf_tally_all(Tally tally) {
  return tally.a == 0 ? 0 : tally.c != tally.c ? GF_NA_INT : 1;
}
