// Running sums of type index.

typedef i64 State;

GF_FN State state_empty(void) { return 0; }
GF_FN State state_add(State a, Value0 x) { return a + x; }
GF_FN State state_merge(State a, State b) { return a + b; }
GF_FN Value0 state_result(State a, int* flags) { return a; }
