// Sorting and ordering, with R's rules: NA and NaN tie, as do -0 and 0, and ties keep their order.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// Sorts each column of `rows` elements, or with 0 all of x. Missing values are kept, and come last.
NodePtr sort(const NodePtr& x, Index rows = 0, bool decreasing = false);
// Sorts all of x, and drops its missing values.
NodePtr sort_present(const NodePtr& x, bool decreasing);

struct SortKey {
  NodePtr values;
  bool decreasing = false;
  bool na_last = true;
};

// The positions that sort each column by the keys, of which later ones settle the ties of earlier
// ones. They have type index, and count from 0 in the whole node. The keys have one length.
NodePtr order(const std::vector<SortKey>& keys, Index rows = 0);

}  // namespace gpufuse
