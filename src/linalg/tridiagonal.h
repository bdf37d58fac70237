// Symmetric tridiagonal matrices: the reduction to one, and its eigenvectors.
#pragma once

#include "linalg/householder.h"

namespace gpufuse::linalg {

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;
};

// x = Q T Q', where Q leaves the first row alone and `q` acts on the others.
struct Reduction {
  Tridiagonal t;
  Reflectors q;
};
// Reads the lower triangle of x, whose largest element is near 1 unless all are 0.
Reduction reduce_to_tridiagonal(const NodePtr& x, Index n);

// The values are not sorted. `t` must come from reduce_to_tridiagonal().
struct Eigenpairs {
  std::vector<double> values;
  Matrix vectors;
};
Eigenpairs divide_and_conquer(Tridiagonal t, Type type);

}  // namespace gpufuse::linalg
