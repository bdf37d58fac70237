// What evaluating a node would do, for gpu_explain().
#pragma once

#include <string>
#include <vector>

#include "graph/node.h"

namespace gpufuse {

// A line for each node, inputs first.
std::vector<std::string> describe_plan(const NodePtr& node);
// The generated part of the kernel that would store the node; empty if it needs none.
std::string describe_kernel(const NodePtr& node);

}  // namespace gpufuse
