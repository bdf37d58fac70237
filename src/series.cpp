// Exports: filters, lagged products and running medians of a series.
#include "algorithms/signal/filter.h"
#include "algorithms/signal/running_median.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// [[Rcpp::export(rng = false)]]
NodePtr cpp_moving_sums(const NodePtr& x, const NodePtr& weights, int ahead, bool circular) {
  return moving_sums(x, weights, ahead, circular);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_recursive_filter(const NodePtr& x, const std::vector<double>& weights,
                             const std::vector<double>& before) {
  return recursive_filter(x, weights, before);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_lagged_products(const NodePtr& later, const NodePtr& earlier, Index lags) {
  return lagged_products(later, earlier, lags);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_running_median(const NodePtr& x, Index width, bool keeps_ends) {
  return running_median(x, width, keeps_ends);
}
