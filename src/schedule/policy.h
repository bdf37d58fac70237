// When a lazy node is stored rather than fused into its consumer.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// Whether the node needs a type that the current device lacks.
inline bool beyond_the_device(const Node& node) {
  return node.has_doubles && !context().info().fp64;
}

// For a node that will outlive the call that built it, or grow in a loop. Stores parts of it until
// it fits in one kernel and keeps little memory alive. Throws Declined if it is beyond the device.
void admit(Node& node);

// Before a kernel computes `roots`: stores what it would otherwise compute again, or many times
// over. With `keep_roots`, the roots themselves stay lazy.
void store_repeated_work(const std::vector<NodePtr>& roots, bool keep_roots);

// Stores the largest lazy part of `roots`, for a kernel that has too many arguments.
void store_largest_part(const std::vector<NodePtr>& roots);

}  // namespace gpufuse
