// Triangular systems, and Cholesky's factorisation.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// Solves t x = b in place of b.
void solve_triangular(const Matrix& t, Triangle triangle, const Matrix& b);
// The position, counted from 1, of the first zero on the diagonal, or 0.
Index first_zero_pivot(const Matrix& t);

// `upper` holds the factor in its upper triangle, unless `failed_order` is that of a minor which is
// not positive.
struct Cholesky {
  Matrix upper;
  Index failed_order;
};
Cholesky try_cholesky(const NodePtr& x, Index n);

// The upper factor, from the upper triangle of x. Throws if that is not positive definite.
NodePtr cholesky(const NodePtr& x, Index n);
// The inverse of t(r) r, for an upper triangular r.
NodePtr inverse_from_cholesky(const Matrix& r);

}  // namespace gpufuse::linalg
