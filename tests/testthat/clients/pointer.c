// Takes a vector's pointer once, and writes through it in later calls.
#include <Rinternals.h>

static double* values;

SEXP take_pointer(SEXP x, SEXP read_only) {
  values = Rf_asLogical(read_only) ? (double*)REAL_RO(x) : REAL(x);
  return R_NilValue;
}

SEXP write_value(SEXP position, SEXP value) {
  values[Rf_asInteger(position) - 1] = Rf_asReal(value);
  return R_NilValue;
}
