// Sums, means, products and extremes, of whole arrays or along a margin.
#pragma once

#include "algorithms/reduce.h"

namespace gpufuse {

// These give doubles where the device has them. `x` is not empty.
NodePtr sum(const NodePtr& x, bool na_rm, Margin margin = {});
NodePtr mean(const NodePtr& x, bool na_rm, Margin margin = {});
NodePtr product(const NodePtr& x, bool na_rm, Margin margin = {});

// Three outputs of x's type: the least and the greatest value that is not missing, and NA or NaN if
// there is one, else 0. With no such values the least exceeds the greatest.
NodePtr extremes(const NodePtr& x, Margin margin = {});

}  // namespace gpufuse
