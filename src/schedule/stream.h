// Element-wise work on host arrays, which pass through the device in chunks.
#pragma once

#include <functional>
#include <vector>

#include "graph/node.h"
#include "memory/transfer.h"

namespace gpufuse {

struct StreamInput {
  HostArray values;  // recycled to the output's length
  Type type;         // on the device
};

// `build` gets a node for each input, and returns an element-wise expression of them.
using ExpressionBuilder = std::function<NodePtr(std::vector<NodePtr>)>;

// Uploads, kernels and downloads overlap on several threads. `out` is not empty.
void stream(const std::vector<StreamInput>& inputs, const ExpressionBuilder& build,
            const HostArray& out);

// A node with a copy of the host values.
NodePtr copy_to_device(const HostArray& values, Type type);

}  // namespace gpufuse
