// Matrix products.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// a is m x k and b is k x n. A lazy transpose is never stored.
NodePtr matrix_product(const NodePtr& a, const NodePtr& b, Index m, Index k, Index n);

}  // namespace gpufuse
