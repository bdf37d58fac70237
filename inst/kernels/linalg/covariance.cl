// From centred sums to covariances or correlations, by the rules of ?cor. The result has `rows`
// rows and the type GF_ELEMENT. A `symmetric` one is computed from its lower half.
#include "accumulators/comoments.cl"

// Pairs with fewer than `least` observations give NA. `seen[0]` is set where a correlation is NA
// because a standard deviation is zero, and `seen[1]` where a sum may have left the range of
// `real`.
#define GF_RESULT_PARAMS                                          \
  i64 rows, i64 cols, int symmetric, int correlation, real least, \
      GF_GLOBAL GF_ELEMENT *restrict out, GF_GLOBAL int *seen
#define GF_RESULT_ARGS rows, cols, symmetric, correlation, least, out, seen

GF_FN void put(real value, i64 i, i64 j, GF_RESULT_PARAMS) {
  out[i + j * rows] = value;
  if (symmetric) out[j + i * rows] = value;
}

GF_FN real from_sums(real count, real xx, real yy, real xy, GF_RESULT_PARAMS) {
  if (count < least) return GF_NA;
  if (!(fabs(xy) < GF_INF)) seen[1] = 1;
  if (!correlation) return xy / (count - 1);
  if (!(xx < GF_INF && yy < GF_INF) || fmin(xx, yy) < GF_REAL_MIN * 100000000) seen[1] = 1;
  if (xx <= 0 || yy <= 0) {
    seen[0] = 1;
    return GF_NA;
  }
  // One root makes a variable's correlation with itself exactly 1.
  const real square = xx * yy;
  const real r =
      xy / (square >= GF_REAL_MIN && square < GF_INF ? sqrt(square) : sqrt(xx) * sqrt(yy));
  return r > 1 ? 1 : r < -1 ? -1 : r;
}

GF_FN void put_comoments(Comoments m, i64 i, i64 j, GF_RESULT_PARAMS) {
  m = comoments_moved(m, m.x / m.count, m.y / m.count);
  const real xy = symmetric && i == j ? m.xx : m.xy;
  put(from_sums(m.count, m.xx, m.yy, xy, GF_RESULT_ARGS), i, j, GF_RESULT_ARGS);
}

#if GF_PAIRWISE

// A measure for pairs.cl. With `partials`, from_comoments() finishes the work.
typedef Comoments Pair;
#define pair_empty comoments_empty
#define GF_MEASURE_PARAMS int partial, GF_GLOBAL real *partials, GF_RESULT_PARAMS
#define GF_ADD comoments_add
#define GF_EMIT(pair, i, j, split)                                                           \
  {                                                                                          \
    if (partial) {                                                                           \
      comoments_store(pair, partials + split * 8 * rows * cols + i + j * rows, rows * cols); \
    } else if (!symmetric || i >= j) {                                                       \
      put_comoments(pair, i, j, GF_RESULT_ARGS);                                             \
    }                                                                                        \
  }

#else

GF_KERNEL void from_comoments(const GF_GLOBAL real* restrict partials, i64 splits,
                              GF_RESULT_PARAMS) {
  const i64 e = get_global_id(0);
  const i64 i = e % rows;
  const i64 j = e / rows;
  if (j >= cols || (symmetric && i < j)) return;
  Comoments m = comoments_empty();
  for (i64 split = 0; split < splits; ++split) {
    m = comoments_merge(m, comoments_load(partials + split * 8 * rows * cols + e, rows * cols));
  }
  put_comoments(m, i, j, GF_RESULT_ARGS);
}

// `products` are those of the centred columns, each of `count` observations. A column with a
// missing value has the mean NA. A symmetric result has its sums of squares on the diagonal.
// With `unit_diagonal`, its correlations there are 1 whatever the column holds.
GF_KERNEL void from_products(const GF_GLOBAL GF_ELEMENT* restrict products,
                             const GF_GLOBAL real* x_means, const GF_GLOBAL real* y_means,
                             const GF_GLOBAL real* x_squares, const GF_GLOBAL real* y_squares,
                             real count, int unit_diagonal, GF_RESULT_PARAMS) {
  const i64 e = get_global_id(0);
  const i64 i = e % rows;
  const i64 j = e / rows;
  if (j >= cols || (symmetric && i < j)) return;
  real value = 1;
  if (!(unit_diagonal && symmetric && correlation && i == j && count >= least)) {
    const real xx = symmetric ? products[i + i * rows] : correlation ? x_squares[i] : 0;
    const real yy = symmetric ? products[j + j * rows] : correlation ? y_squares[j] : 0;
    const int missing = gf_is_na(x_means[i]) || gf_is_na(y_means[j]);
    value = from_sums(missing ? 0 : count, xx, yy, products[e], GF_RESULT_ARGS);
  }
  put(value, i, j, GF_RESULT_ARGS);
}

#endif
