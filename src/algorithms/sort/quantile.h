// Medians and order statistics, by selection.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// The median of each column of `rows` elements, or with 0 of all of x, which is not empty. The
// result is float for floats and otherwise double.
NodePtr median(const NodePtr& x, Index rows, bool na_rm);

// The one or two values in the middle of all of x, or none if its median is NA.
NodePtr middle(const NodePtr& x, bool na_rm);

struct Selection {
  NodePtr values;  // right only within two places of each quantile
  NodePtr absent;  // integers: how many values of each column are missing
  bool any_missing = false;
};

// Sorts each column just enough for these quantiles of its present values. x is not empty.
Selection select_quantiles(const NodePtr& x, Index rows, const std::vector<double>& probabilities);
// The same for an array that is too large to sort on the device. `rows` is not 0.
Selection select_quantiles_in_chunks(const NodePtr& x, Index rows,
                                     const std::vector<double>& probabilities);
// Quantiles of type 7, in a column for each of x's. There is at least one probability.
NodePtr quantiles(const NodePtr& x, Index rows, const std::vector<double>& probabilities,
                  bool na_rm);

}  // namespace gpufuse
