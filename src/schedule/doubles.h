// Doubles on a device that has none, such as arrays that were made before it was chosen.
#pragma once

#include <functional>

#include "graph/node.h"

namespace gpufuse {

[[noreturn]] void decline_doubles();

// Whether the node, or any that it is computed from, has a type that the current device lacks.
bool beyond_the_device(const Node& node);

// Runs `work` on the first device that has doubles, and comes back.
void on_device_with_doubles(const std::function<void()>& work);

}  // namespace gpufuse
