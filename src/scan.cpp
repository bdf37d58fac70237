// Exports: running results, and the positions of TRUE.
#include "algorithms/any_size.h"
#include "algorithms/scan/select.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// `rows` is the length of the columns that are scanned apart, or 0.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_scan(const NodePtr& x, const std::string& name, Index rows) {
  return scan_any_size(scan_named(name), x, rows);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_which(const NodePtr& x) {
  const NodePtr from_one = map("+", {gpufuse::select(x), index_constant(1)});
  return convert(from_one, x->length <= INT_MAX ? Type::integer : Type::float64);
}
