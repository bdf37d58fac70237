// A sum, and the number of missing values that `na_rm` left out of it.
#include "accumulators/sum.cl"

typedef struct {
  Sum sum;
  i64 dropped;
} Mean;

GF_FN Mean mean_empty(void) {
  const Mean empty = {sum_empty(), 0};
  return empty;
}

GF_FN Mean mean_add(Mean acc, real x, int widened, int na_rm) {
  if (na_rm && x != x) {
    ++acc.dropped;
  } else {
    acc.sum = sum_add(acc.sum, x, widened);
  }
  return acc;
}

GF_FN Mean mean_merge(Mean a, Mean b) {
  const Mean both = {sum_merge(a.sum, b.sum), a.dropped + b.dropped};
  return both;
}
