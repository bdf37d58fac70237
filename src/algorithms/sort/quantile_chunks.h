// Order statistics of arrays that are too large to sort on the device.
#pragma once

#include "algorithms/sort/quantile.h"

namespace gpufuse {

// As select_quantiles(), with `rows` not 0.
Selection select_quantiles_in_chunks(const NodePtr& x, Index rows,
                                     const std::vector<double>& probabilities);

// The device memory that selecting takes for each element, beside the input.
inline std::size_t selection_bytes(Type type) { return 2 * size_of(type) + 4; }

}  // namespace gpufuse
