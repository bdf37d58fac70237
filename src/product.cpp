// Exports: matrix products.
#include "linalg/product.h"

#include "gpufuse_types.h"

using namespace gpufuse;

// The factors are m x k and k x n once `transposed` has been applied to each.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_product(SEXP x, SEXP y, Index m, Index k, Index n, const std::vector<int>& transposed) {
  const std::vector<NodePtr> factors = x == y ? std::vector(2, node_of(x)) : nodes_of({x, y});
  return matrix_product(transposed.at(0) != 0 ? transpose(factors[0], k, m) : factors[0],
                        transposed.at(1) != 0 ? transpose(factors[1], n, k) : factors[1], m, k, n);
}
