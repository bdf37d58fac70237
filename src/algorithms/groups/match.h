// Finding equal values, by hashing. Equality is that of R's match(): -0 equals 0, NA equals NA and
// NaN equals NaN. Positions have type index and count from 0.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// The first position of each of x's values in `table`, or -1.
NodePtr match(const NodePtr& x, const NodePtr& table);

// Whether each row of a matrix with `width` columns equals an earlier one, or with `from_last` a
// later one.
NodePtr duplicated(const NodePtr& x, Index width = 1, bool from_last = false);

}  // namespace gpufuse
