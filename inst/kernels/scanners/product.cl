// Running products, in the accumulator of prod().
#include "reducers/product.cl"

typedef Accumulator State;

GF_FN State state_empty(void) { return acc_empty(); }
// The first missing value stays.
GF_FN State state_add(State a, Value0 x) { return a.special != a.special ? a : acc_add(a, x); }
GF_FN State state_merge(State a, State b) { return a.special != a.special ? a : acc_merge(a, b); }
GF_FN Value0 state_result(State a, int* flags) { return acc_product(a); }
