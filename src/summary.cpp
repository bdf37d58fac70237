// Exports: reductions of a whole array to plain numbers.
#include "algorithms/summary.h"

#include "gpufuse_types.h"

using namespace gpufuse;

// [[Rcpp::export(rng = false)]]
SEXP cpp_sum(const NodePtr& x, bool na_rm) { return download_vector(sum(x, na_rm)); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_mean(const NodePtr& x, bool na_rm) { return download_vector(mean(x, na_rm)); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_prod(const NodePtr& x, bool na_rm) { return download_vector(product(x, na_rm)); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_extremes(const NodePtr& x) { return download_vector(extremes(x)); }
