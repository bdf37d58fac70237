// Exports: what a mask does on every call with host data, where R code would take microseconds.
#include <Rversion.h>

#include <algorithm>
#include <vector>

#include "gpufuse_types.h"

#if R_VERSION < R_Version(4, 5, 0)
#define R_ParentEnv ENCLOS
#endif

// The first function called `name` on the search path after the masks, or NULL. They stand in
// `front` if it has that name, and otherwise in `package`. Either may be NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_function_behind(SEXP name, SEXP front, SEXP package) {
  SEXP symbol = Rf_installChar(Rf_asChar(name));
  SEXP frame = front != R_NilValue && R_existsVarInFrame(front, symbol) != FALSE ? front : package;
  if (frame == R_NilValue) return R_NilValue;
  for (frame = R_ParentEnv(frame); frame != R_EmptyEnv; frame = R_ParentEnv(frame)) {
    if (R_existsVarInFrame(frame, symbol) == FALSE) continue;
    SEXP value = Rcpp::Rcpp_fast_eval(symbol, frame);
    if (Rf_isFunction(value) != FALSE) return value;
  }
  return R_NilValue;
}

// Whether x is a device array, or a list with one at any depth.
// [[Rcpp::export(rng = false)]]
bool holds_device_array(SEXP x) {
  std::vector<SEXP> pending{x};
  while (!pending.empty()) {
    SEXP next = pending.back();
    pending.pop_back();
    if (gpufuse::is_gpu(next)) return true;
    if (TYPEOF(next) != VECSXP) continue;
    for (R_xlen_t k = 0; k < Rf_xlength(next); ++k) pending.push_back(VECTOR_ELT(next, k));
  }
  return false;
}

// Which branches of ifelse() can bring a device array into the result, or "device" if the test is
// one. A single test gives a single value, which is plain.
// [[Rcpp::export(rng = false)]]
SEXP cpp_deciding_branches(SEXP test) {
  if (gpufuse::is_gpu(test)) return Rf_mkString("device");
  const R_xlen_t length = TYPEOF(test) == LGLSXP ? Rf_xlength(test) : 0;
  if (length < 2) return Rf_mkString("neither");
  const int* values = LOGICAL_RO(test);
  const bool yes = std::any_of(values, values + length,
                               [](int value) { return value != 0 && value != NA_LOGICAL; });
  const bool no = std::find(values, values + length, 0) != values + length;
  if (yes) return Rf_mkString(no ? "both" : "yes");
  return Rf_mkString(no ? "no" : "neither");
}

// Gives the call that a new result records the function's name from `call`. It works in place,
// because R would copy the values.
// [[Rcpp::export(rng = false)]]
SEXP cpp_rename_call(SEXP result, SEXP call) {
  static SEXP attribute = Rf_install("call");
  SEXP recorded = Rf_getAttrib(result, attribute);
  if (TYPEOF(recorded) == LANGSXP) {
    Rf_setAttrib(result, attribute, Rcpp::Shield<SEXP>(Rf_lcons(CAR(call), CDR(recorded))));
  }
  return R_NilValue;
}
