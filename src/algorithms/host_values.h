// The few values that an algorithm sends to the device, or waits for.
#pragma once

#include <vector>

#include "schedule/evaluate.h"

namespace gpufuse {

// `type` has the representation of T, or for doubles may be float.
template <typename T>
NodePtr to_device(const std::vector<T>& values, Type type) {
  const HostArray from{const_cast<T*>(values.data()),
                       std::is_same_v<T, double> ? Type::float64 : type,
                       static_cast<Index>(values.size())};
  return stored(upload(from, type), type, from.length);
}

// The node's type has the representation of T, or for doubles may be float.
template <typename T = double>
std::vector<T> to_host(const NodePtr& node) {
  std::vector<T> values(node->length);
  fetch(node,
        {values.data(), std::is_same_v<T, double> ? Type::float64 : node->type, node->length});
  return values;
}

// The first element of a node of whole numbers.
inline Index fetch_index(const NodePtr& x) {
  return to_host<Index>(convert(slice(x, 0, 1), Type::index))[0];
}

}  // namespace gpufuse
