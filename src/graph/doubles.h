// Arrays of doubles that were made before a device without them was chosen.
#pragma once

#include <functional>

#include "graph/node.h"

namespace gpufuse {

// Whether the node, or any that it is computed from, has a type that the current device lacks.
bool beyond_the_device(const Node& node);

// Runs `work` on the first device that has doubles, and comes back.
void on_device_with_doubles(const std::function<void()>& work);

}  // namespace gpufuse
