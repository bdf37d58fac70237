// The Euclidean norm, with separate sums of large and small squares so that none overflows or
// vanishes (Blue 1978, "A portable Fortran program to find the Euclidean norm of a vector").

#if GF_FP64
#define GF_LARGE 0x1p450
#define GF_SCALE 0x1p600
#else
#define GF_LARGE 0x1p40f
#define GF_SCALE 0x1p88f
#endif

typedef struct {
  real small;
  real medium;
  real large;
} Length;

GF_FN Length length_empty(void) {
  const Length empty = {0, 0, 0};
  return empty;
}

GF_FN Length length_add(Length acc, real x) {
  if (fabs(x) > GF_LARGE) {
    acc.large += (x * (1 / GF_SCALE)) * (x * (1 / GF_SCALE));
  } else if (fabs(x) < 1 / GF_LARGE) {
    acc.small += (x * GF_SCALE) * (x * GF_SCALE);
  } else {
    acc.medium = fma(x, x, acc.medium);
  }
  return acc;
}

GF_FN Length length_merge(Length a, Length b) {
  a.small += b.small;
  a.medium += b.medium;
  a.large += b.large;
  return a;
}

GF_FN real length_total(Length acc) {
  const real rest = hypot(sqrt(acc.medium), sqrt(acc.small) * (1 / GF_SCALE));
  return acc.medium != acc.medium ? acc.medium : hypot(sqrt(acc.large) * GF_SCALE, rest);
}
