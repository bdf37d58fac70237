// Running products, in the accumulator of prod().
#include "accumulators/product.cl"

typedef Product State;

GF_FN State state_empty(void) { return product_empty(); }
// The first missing value stays.
GF_FN State state_add(State a, Value0 x) { return a.special != a.special ? a : product_add(a, x); }
GF_FN State state_merge(State a, State b) {
  return a.special != a.special ? a : product_merge(a, b);
}
GF_FN Value0 state_result(State a, int* flags) { return product_total(a); }
