// Exports: reductions of a whole array to plain numbers.
#include "algorithms/reduce/summary.h"

#include <array>

#include "codegen/program.h"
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
