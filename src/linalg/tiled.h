// Products by our own kernel, inst/kernels/linalg/product.cl.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// With `symmetric` the caller knows that a b is so, and half of it is computed.
NodePtr tiled_product(const Matrix& a, const Matrix& b, bool symmetric);
void subtract_tiled_product(const Matrix& c, const Matrix& a, const Matrix& b, bool symmetric);

// t(x) y for two k x n nodes (`deep`), or x t(y) for two n x k nodes, without storing either. Null
// if they cost too much to compute inside the kernel.
NodePtr fused_product(const NodePtr& x, const NodePtr& y, Index n, Index k, bool deep,
                      bool symmetric);

}  // namespace gpufuse::linalg
