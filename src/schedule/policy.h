// When a lazy node is stored rather than fused into its consumer.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// For a new node: stores inputs until it fits in one kernel and keeps little memory alive.
void bound_growth(Node& node);

// Before a kernel computes `roots`: stores what it would otherwise compute again, or many times
// over. With `keep_roots`, the roots themselves stay lazy.
void store_repeated_work(const std::vector<NodePtr>& roots, bool keep_roots);

// Stores the largest lazy part of `roots`, for a kernel that has too many arguments.
void store_largest_part(const std::vector<NodePtr>& roots);

}  // namespace gpufuse
