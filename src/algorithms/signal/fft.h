// Discrete Fourier transforms.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// x is a run of column-major arrays with these extents, and each is transformed along all of its
// axes. The result is complex and, as in R, not scaled. x is not empty.
NodePtr fourier_transform(const NodePtr& x, std::vector<Index> extents, bool inverse);

}  // namespace gpufuse
