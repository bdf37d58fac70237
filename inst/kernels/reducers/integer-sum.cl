// The exact sum of the integers that are not NA, and the number that are.

typedef i64 Result;
typedef struct {
  i64 sum;
  i64 missing;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {0, 0};
  return empty;
}

GF_FN Accumulator acc_add(Accumulator acc, int x) {
  acc.sum += x == GF_NA_INT ? 0 : x;
  acc.missing += x == GF_NA_INT;
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, values.v0)

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.sum += b.sum;
  a.missing += b.missing;
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  out[0] = acc.sum;
  out[stride] = acc.missing;
}
