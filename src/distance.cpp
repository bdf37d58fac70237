// Exports: distances.
#include "algorithms/geometry/distance.h"

#include "gpufuse_types.h"

using namespace gpufuse;

// `matrices` holds x, or x and y. `metric` counts from 0.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_distances(SEXP matrices, Index cols, int metric, double power) {
  const std::vector<NodePtr> nodes = nodes_of(elements_of(matrices));
  return distances(nodes.at(0), nodes.size() > 1 ? nodes[1] : nullptr, cols,
                   {static_cast<Metric>(metric), power});
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_unpack_triangle(const NodePtr& triangle, Index size) {
  return unpack_triangle(triangle, size);
}
