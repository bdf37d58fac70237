// The sum of the products of two roots, in the type `number`.

typedef number Result;
typedef number Accumulator;

GF_FN Accumulator acc_empty(void) { return 0; }
#define GF_ACCUMULATE(acc, values, position) acc = fma(values.v0, values.v1, acc)
GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) { return a + b; }
GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) { *out = acc; }
