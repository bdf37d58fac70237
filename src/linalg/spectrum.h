// Eigenvalues and singular values of square matrices.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// The values descend. The vectors are null unless asked for.
struct Spectrum {
  std::vector<double> values;
  NodePtr left;
  NodePtr right;
};

// x is finite. This reads its lower triangle, and gives only `left`.
Spectrum symmetric_eigen(const NodePtr& x, Index n, bool vectors);
Spectrum singular_values(const NodePtr& x, Index n, bool vectors);

}  // namespace gpufuse::linalg
