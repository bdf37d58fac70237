// Exports: reductions of each row or column, and those beyond the Summary group.
#include "algorithms/reduce/summary.h"
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

// `rows` 0 stands for the whole array.
Margin margin_of(Index rows, bool by_row) {
  if (rows == 0) return {};
  return {by_row ? Margin::each_row : Margin::each_column, rows};
}

End end_of(bool greatest) { return greatest ? End::greatest : End::least; }

}  // namespace

// The outputs of algorithms/reduce/summary.h, one after the other.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_reduce(const std::string& name, const NodePtr& x, Index rows, bool by_row, bool na_rm) {
  const Margin margin = margin_of(rows, by_row);
  if (name == "sum") return sum(x, na_rm, margin);
  if (name == "mean") return mean(x, na_rm, margin);
  if (name == "prod") return product(x, na_rm, margin);
  if (name == "var") return variance(x, na_rm, margin);
  if (name == "min" || name == "max") return extreme(x, end_of(name == "max"), margin);
  if (name == "extremes") return extremes(x, margin);
  if (name == "leaders") return leaders(x, margin);
  throw Declined("the device has no reduction named " + name);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_extreme_position(const NodePtr& x, Index rows, bool by_row, bool greatest, bool last,
                             bool na_rm) {
  return extreme_position(x, end_of(greatest), last, na_rm, margin_of(rows, by_row));
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_scaling(const NodePtr& x, Index rows, bool centred) {
  return scaling(x, centred, margin_of(rows, false));
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_weighted_mean(SEXP x, SEXP weights, bool na_rm) {
  const std::vector<NodePtr> nodes = nodes_of({x, weights});
  return download_vector(weighted_mean(nodes[0], nodes[1], na_rm));
}
