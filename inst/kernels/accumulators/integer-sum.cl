// The exact sum of the integers that are not NA, and the number that are.

typedef struct {
  i64 sum;
  i64 missing;
} IntegerSum;

GF_FN IntegerSum integer_sum_empty(void) {
  const IntegerSum empty = {0, 0};
  return empty;
}

GF_FN IntegerSum integer_sum_add(IntegerSum acc, int x) {
  acc.sum += x == GF_NA_INT ? 0 : x;
  acc.missing += x == GF_NA_INT;
  return acc;
}

GF_FN IntegerSum integer_sum_merge(IntegerSum a, IntegerSum b) {
  a.sum += b.sum;
  a.missing += b.missing;
  return a;
}

GF_FN real integer_sum_total(IntegerSum acc) { return acc.missing > 0 ? GF_NA : (real)acc.sum; }
