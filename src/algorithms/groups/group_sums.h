// Sums of a matrix's rows by group, with no floating-point atomics.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// A groups x columns matrix, of doubles where the device has them. `group_of` has an integer for
// each row of `x`. They lie from 1 to `groups`.
NodePtr group_sums(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm);

}  // namespace gpufuse
