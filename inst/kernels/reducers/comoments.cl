// The Comoments of two floating roots, as eight outputs.
#include "reduce/comoments.cl"

typedef real Result;
typedef Comoments Accumulator;

#define acc_empty comoments_empty
#define acc_merge comoments_merge
#define GF_ACCUMULATE(acc, values, position) acc = comoments_add(acc, values.v0, values.v1)

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  comoments_store(acc, out, stride);
}
