// Running maxima (GF_MAXIMUM) or minima. The later of two equal values wins, and the first missing
// value stays.

typedef Value0 State;

#if GF_FLOATING
#define GF_GREATEST INFINITY
#define GF_MISSING(x) ((x) != (x))
#else
#define GF_GREATEST GF_INT_MAX
#define GF_MISSING(x) ((x) == GF_NA_INT)
#endif

GF_FN State state_empty(void) { return GF_MAXIMUM ? -GF_GREATEST : GF_GREATEST; }

GF_FN State state_merge(State a, State b) {
  return GF_MISSING(a) || (!GF_MISSING(b) && (GF_MAXIMUM ? a > b : a < b)) ? a : b;
}

GF_FN State state_add(State a, Value0 x) { return state_merge(a, x); }
GF_FN Value0 state_result(State a, int* flags) { return a; }
