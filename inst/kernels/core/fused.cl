// What generated expressions rely on.
//
// The code generator follows this file with these names, for a kernel to build on:
//
//   GF_PARAMS, GF_ARGS             the expression's parameters, which the kernel takes first
//   Value0, Value1 ...             the type of each root
//   Values                         a struct with the roots' values, v0, v1 ...
//   gf_fetch(GF_ARGS, row, col)    reads an element's Inputs, so that several reads can overlap
//   gf_compute(GF_ARGS, inputs, row, col)   gives its Values
//   gf_fast_path(GF_ARGS, inputs, row, col, &fast)   the same without branches, see fast-path.cl
//   GF_HAS_FAST_PATH                    whether that is worth a second copy of the expression
//   GF_EACH_READ(visit)            visit(place) for what gf_fetch() would read at `row` and `col`
//   GF_PAIRS                       whether elements 2i and 2i + 1 share work
//
// The element is row + col * rows, and must exist.
#include "core/fast-path.cl"

#define GF_VALUES_AT(row, col) gf_compute(GF_ARGS, gf_fetch(GF_ARGS, row, col), row, col)

GF_FN void gf_report(volatile GF_GLOBAL int* warnings, int flags) {
  // Reading first spares the atomic when many elements warn.
  if (flags != 0 && (flags & ~*warnings) != 0) atomic_or((GF_GLOBAL int*)warnings, flags);
}

// Each step reports to a word of its own, which tells the host which of R's calls has warned.
GF_FN void gf_report_step(volatile GF_GLOBAL int* word, int* flags, int* fast) {
  if (gf_is_rare(*flags == 0, fast)) gf_report(word, *flags);
  *flags = 0;
}

// NA if either is NA, else NaN if either is NaN.
GF_FN real gf_missing(real a, real b) { return gf_is_na(a) || b == b ? a : b; }

GF_FN real gf_nan_result(real operand, int* flags) {
  if (operand != operand) return operand;
  *flags |= GF_WARN_NAN;
  return GF_NAN;
}

GF_FN int gf_checked_integer(i64 result, int a, int b, int* flags) {
  if (a == GF_NA_INT || b == GF_NA_INT) return GF_NA_INT;
  if (result >= -GF_INT_MAX && result <= GF_INT_MAX) return (int)result;
  *flags |= GF_WARN_INTEGER_OVERFLOW;
  return GF_NA_INT;
}

GF_FN int gf_as_integer(real x, int* flags) {
  if (fabs(x) < 0x1p31f) return (int)x;
  if (x == x) *flags |= GF_WARN_INTEGER_RANGE;
  return GF_NA_INT;
}

// NA, and numbers past any array's length, give -1.
GF_FN i64 gf_as_index(real x) { return fabs(x) < 0x1p62f ? (i64)x : -1; }
