// Exports: factors.
#include "gpufuse_types.h"

using namespace gpufuse;

// An ordinary factor with the attributes of `model`. Its codes are on the host, and stay on the
// device too, so that grouping by it needs no upload.
// [[Rcpp::export(rng = false)]]
SEXP cpp_factor(const NodePtr& codes, SEXP model, SEXP names) {
  const Rcpp::Shield<SEXP> result(make_altrep(convert(codes, Type::integer)));
  ensure_host_copy(result);
  Rf_copyMostAttrib(model, result);
  Rf_setAttrib(result, R_NamesSymbol, names);
  return result;
}
