// Exports: reductions, of a whole array or of each row or column, and running results.
#include <array>

#include "algorithms/any_size.h"
#include "algorithms/reduce/summary.h"
#include "algorithms/scan/select.h"
#include "gpufuse_types.h"
#include "schedule/evaluate.h"

using namespace gpufuse;

namespace {

// Whether the sum is sure to fit in 64 bits.
bool has_integer_sum(const Node& x) {
  return x.type == Type::logical || (x.type == Type::integer && x.length <= Index{1} << 32);
}

// In integers, so that devices without double precision can count too.
SEXP integer_sum(const NodePtr& x, bool na_rm, bool average) {
  std::array<Index, 2> outputs{};
  fetch(reduce(make_reducer("integer_sum", "values.v0", Type::index, {"acc.sum", "acc.missing"}),
               {x}),
        {outputs.data(), Type::index, 2});
  const auto [total, missing] = outputs;
  if (missing > 0 && !na_rm) return Rf_ScalarReal(NA_REAL);
  const Index divisor = average ? x->length - missing : 1;
  return Rf_ScalarReal(static_cast<double>(static_cast<long double>(total) / divisor));
}

// `rows` 0 stands for the whole array.
Margin margin_of(Index rows, bool by_row) {
  if (rows == 0) return {};
  return {by_row ? Margin::each_row : Margin::each_column, rows};
}

End end_of(bool greatest) { return greatest ? End::greatest : End::least; }

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP cpp_sum(const NodePtr& x, bool na_rm) {
  return has_integer_sum(*x) ? integer_sum(x, na_rm, false) : download_vector(sum(x, na_rm));
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_mean(const NodePtr& x, bool na_rm) {
  return has_integer_sum(*x) ? integer_sum(x, na_rm, true) : download_vector(mean(x, na_rm));
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_prod(const NodePtr& x, bool na_rm) { return download_vector(product(x, na_rm)); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_extremes(const NodePtr& x) { return download_vector(extremes(x)); }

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
