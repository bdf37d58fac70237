// Running sums of integers, which are NA from the first NA or overflow on.

// All of the elements before the first NA.
typedef struct {
  i64 sum;
  i64 lowest;
  i64 highest;
  i64 missing;
} State;

GF_FN State state_empty(void) {
  const State empty = {0, 0, 0, 0};
  return empty;
}

GF_FN State state_merge(State a, State b) {
  if (a.missing) return a;
  const State both = {a.sum + b.sum, min(a.lowest, a.sum + b.lowest),
                      max(a.highest, a.sum + b.highest), b.missing};
  return both;
}

GF_FN State state_add(State a, Value0 x) {
  const i64 step = x == GF_NA_INT ? 0 : x;
  const State one = {step, step, step, x == GF_NA_INT};
  return state_merge(a, one);
}

GF_FN Value0 state_result(State a, int* flags) {
  const int overflows = a.lowest < -GF_INT_MAX || a.highest > GF_INT_MAX;
  if (overflows) *flags |= GF_WARN_CUMSUM_OVERFLOW;
  return overflows || a.missing ? GF_NA_INT : (int)a.sum;
}
