// Algorithms over arrays that may exceed the device, which then go through it in chunks.
#pragma once

#include <functional>

#include "algorithms/scan/scan.h"

namespace gpufuse {

// The results of `f` for consecutive stretches of x, one after another. `f` also gets the position
// at which the stretch starts, and may take `extra` bytes for each element.
NodePtr join_chunks(const NodePtr& x, std::size_t extra,
                    const std::function<NodePtr(const NodePtr& part, Index first)>& f);

// f(x), for an `f` that gives an integer for each element on its own.
NodePtr look_up_any_size(const NodePtr& x, const std::function<NodePtr(const NodePtr&)>& f);

// As scan(). A running result is rounded once between chunks.
NodePtr scan_any_size(Scan kind, const NodePtr& x, Index rows);

// As duplicated(). Of a vector, only the distinct values of its chunks must fit together.
NodePtr duplicated_any_size(const NodePtr& x, Index width, bool from_last);

// As group_sums().
NodePtr group_sums_any_size(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm);

}  // namespace gpufuse
