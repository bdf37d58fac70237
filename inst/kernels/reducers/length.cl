// The Euclidean norm, with separate sums of large and small squares so that none overflows or
// vanishes (Blue 1978, "A portable Fortran program to find the Euclidean norm of a vector").

#if GF_FP64
#define GF_LARGE 0x1p450
#define GF_SCALE 0x1p600
#else
#define GF_LARGE 0x1p40f
#define GF_SCALE 0x1p88f
#endif

typedef real Result;
typedef struct {
  real small;
  real medium;
  real large;
} Accumulator;

GF_FN Accumulator acc_empty(void) {
  const Accumulator empty = {0, 0, 0};
  return empty;
}

GF_FN Accumulator acc_add(Accumulator acc, real x) {
  if (fabs(x) > GF_LARGE) {
    acc.large += (x * (1 / GF_SCALE)) * (x * (1 / GF_SCALE));
  } else if (fabs(x) < 1 / GF_LARGE) {
    acc.small += (x * GF_SCALE) * (x * GF_SCALE);
  } else {
    acc.medium = fma(x, x, acc.medium);
  }
  return acc;
}
#define GF_ACCUMULATE(acc, values, position) acc = acc_add(acc, values.v0)

GF_FN Accumulator acc_merge(Accumulator a, Accumulator b) {
  a.small += b.small;
  a.medium += b.medium;
  a.large += b.large;
  return a;
}

GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {
  const real rest = hypot(sqrt(acc.medium), sqrt(acc.small) * (1 / GF_SCALE));
  *out = acc.medium != acc.medium ? acc.medium : hypot(sqrt(acc.large) * GF_SCALE, rest);
}
