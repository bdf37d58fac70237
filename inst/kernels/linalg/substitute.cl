// Forward substitution with a right-hand side to a work-item, for orders up to GF_ORDER.
#include "linalg/quotient.cl"

#define GF_ORDER 32

typedef struct __attribute__((aligned(16))) {
  number columns[GF_ORDER][GF_ORDER];
  Divisor divisors[GF_ORDER];
} Triangle;

// The whole work-group, of `items`, copies the lower triangle of t. A barrier must follow.
GF_FN void load_triangle(GF_LOCAL Triangle* triangle, int items, int n, int unit,
                         const GF_GLOBAL number* t, i64 down, i64 across) {
  const int item = get_local_id(0);
  const number diagonal = item < n && !unit ? t[item * (down + across)] : 1;
  const int along = item % GF_ORDER;
  t += along * (across == 1 ? across : down) + item / GF_ORDER * (across == 1 ? down : across);
  GF_UNROLLED for (int pass = 0; pass < GF_ORDER * GF_ORDER / items; ++pass) {
    const int strip = (item + pass * items) / GF_ORDER;
    const int i = across == 1 ? strip : along;
    const int j = across == 1 ? along : strip;
    triangle->columns[j][i] = i < n && j <= i - unit ? *t : i == j;
    t += items / GF_ORDER * (across == 1 ? down : across);
  }
  if (item < GF_ORDER) triangle->divisors[item] = divisor_of(diagonal);
}

GF_FN void substitute_in(number* x, int n, const GF_LOCAL Triangle* triangle) {
  GF_UNROLLED for (int phase = 0; phase < GF_ORDER; phase += 8) {
    if (phase >= n) continue;
    GF_UNROLLED for (int j = phase; j < phase + 8; ++j) {
      const number known = rough_quotient(x[j], triangle->divisors[j]);
      GF_UNROLLED for (int i = j + 1; i < GF_ORDER; ++i) {
        x[i] = fma(-triangle->columns[j][i], known, x[i]);
      }
      x[j] = quotient(x[j], triangle->columns[j][j], triangle->divisors[j]);
    }
  }
}
