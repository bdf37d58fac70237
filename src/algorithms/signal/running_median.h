// Running medians; see inst/kernels/signal/running-median.cl.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// The median of the `width` values about each one. The width is odd and at most x's length, and no
// value is missing. Near the ends the result is x itself, or else the nearest median.
NodePtr running_median(const NodePtr& x, Index width, bool keeps_ends);

}  // namespace gpufuse
