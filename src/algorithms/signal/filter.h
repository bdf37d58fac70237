// Filters of a series, and its lagged products. The series is not empty, and results are doubles.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// result[i] is the sum of weights[j] * x[i + ahead - j], or NA if one of those is missing or,
// unless `circular`, outside x. There are no more weights than values.
NodePtr moving_sums(const NodePtr& x, const NodePtr& weights, int ahead, bool circular);

// result[i] is x[i] plus the sum of weights[j] * result[i - 1 - j]. `before` has as many results
// from before the start, the latest first. All are finite. Throws Declined for a filter that
// amplifies rounding too much to be run in parallel.
NodePtr recursive_filter(const NodePtr& x, std::vector<double> weights, std::vector<double> before);

// The sum of later[i + lag] * earlier[i] for each lag below `lags`. Both are finite.
NodePtr lagged_products(const NodePtr& later, const NodePtr& earlier, Index lags);

}  // namespace gpufuse
