// Exports: covariances and correlations.
#include "linalg/covariance.h"

#include "gpufuse_types.h"

using namespace gpufuse;

// `matrices` holds x, or x and y. `missing` is a position in Missing, from 0.
// [[Rcpp::export(rng = false)]]
SEXP cpp_covariance(SEXP matrices, Index rows, bool correlation, bool ranks, int missing) {
  const std::vector<NodePtr> nodes = nodes_of(elements_of(matrices));
  const Covariance found = covariance(nodes.at(0), nodes.size() > 1 ? nodes[1] : nullptr, rows,
                                      {correlation, ranks, static_cast<Missing>(missing)});
  if (found.constant_seen) warn("the standard deviation is zero");
  const Rcpp::Shield<SEXP> values(make_array(found.values));
  return Rcpp::List::create(Rcpp::Named("values") = static_cast<SEXP>(values),
                            Rcpp::Named("observations") = static_cast<double>(found.observations));
}
