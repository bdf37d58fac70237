// Square systems and determinants, by LU factorisation with row pivoting, or Cholesky's where that
// applies.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// x with a x = b, or the inverse if b is null. Throws if the reciprocal of a's condition number in
// the 1-norm is below `tolerance`.
NodePtr solve(const NodePtr& a, const NodePtr& b, Index n, double tolerance);

struct Determinant {
  double log_modulus;
  int sign;
};
Determinant determinant(const NodePtr& a, Index n);

}  // namespace gpufuse::linalg
