// The distances of ?dist, as a measure for pairs.cl. GF_METHOD is one of the numbers below, GF_SUM
// the type that terms are added in, GF_FLOATS says whether the data are floats, and GF_COUNTED
// whether some terms may be left out.
//
// The operations and their order are those of the definitions, so that doubles get R's bits and
// ties stay ties for hclust().

// Keep in step with Metric in algorithms/geometry/distance.h.
#define GF_EUCLIDEAN 0
#define GF_MAXIMUM 1
#define GF_MANHATTAN 2
#define GF_CANBERRA 3
#define GF_BINARY 4
#define GF_MINKOWSKI 5
#define GF_SQUARED 6

typedef struct {
  GF_SUM sum;
#if GF_COUNTED
  int terms;
#endif
#if GF_METHOD == GF_BINARY
  int either;
#endif
} Pair;

GF_FN Pair pair_empty(void) {
  const Pair empty = {0};
  return empty;
}

GF_CALLED_FN GF_SUM any_power(GF_SUM x, GF_SUM power) { return pow(x, power); }

GF_FN GF_SUM raised(GF_SUM x, GF_SUM power) {
  if (power == 3) return x * x * x;
  return power == 4 ? (x * x) * (x * x) : any_power(x, power);
}

GF_FN Pair pair_add(Pair pair, GF_SUM a, GF_SUM b, GF_SUM power) {
#if GF_METHOD == GF_BINARY
  const int used = fabs(a) < INFINITY && fabs(b) < INFINITY;
  const GF_SUM term = (a != 0) != (b != 0);
  pair.either += used && (a != 0 || b != 0);
#elif GF_METHOD == GF_CANBERRA
  const GF_SUM gap = fabs(a - b);
  const GF_SUM size = fabs(a) + fabs(b);
  const int used = gap == gap && size > GF_REAL_MIN;
  const GF_SUM term = gap == size ? 1 : gap / size;
#else
  const GF_SUM gap = a - b;
  const int used = !GF_COUNTED || gap == gap;
#if GF_METHOD == GF_EUCLIDEAN || GF_METHOD == GF_SQUARED
  const GF_SUM term = gap * gap;
#elif GF_METHOD == GF_MINKOWSKI
  const GF_SUM term = raised(fabs(gap), power);
#else
  const GF_SUM term = fabs(gap);
#endif
#endif
#if GF_METHOD == GF_MAXIMUM
  if (term > pair.sum) pair.sum = term;
#elif (GF_METHOD == GF_EUCLIDEAN || GF_METHOD == GF_SQUARED) && GF_FLOATS
  if (used) pair.sum = fma(gap, gap, pair.sum);
#else
  if (used) pair.sum += term;
#endif
#if GF_COUNTED
  pair.terms += used;
#endif
  return pair;
}

GF_FN GF_ELEMENT pair_distance(Pair pair, i64 length, GF_SUM power) {
#if GF_COUNTED
  if (pair.terms == 0) return GF_NA;
  if (GF_METHOD != GF_MAXIMUM && GF_METHOD != GF_BINARY && pair.terms != length) {
    pair.sum /= (GF_SUM)pair.terms / (GF_SUM)length;
  }
#endif
#if GF_METHOD == GF_BINARY
  return pair.either == 0 ? 0 : pair.sum / pair.either;
#elif GF_METHOD == GF_MINKOWSKI
  return any_power(pair.sum, 1 / power);
#else
  return GF_METHOD == GF_EUCLIDEAN ? sqrt(pair.sum) : pair.sum;
#endif
}

#define GF_MEASURE_PARAMS real power, GF_GLOBAL GF_ELEMENT *restrict out
#define GF_ADD(pair, a, b) pair_add(pair, a, b, power)
// With `lower`, the result is the part below the diagonal, column after column.
#define GF_EMIT(pair, i, j, split)                                           \
  if (!lower || i > j)                                                       \
  out[j * x_count - (lower ? (i64)((u64)((j + 1) * (j + 2)) / 2) : 0) + i] = \
      pair_distance(pair, length, power)
