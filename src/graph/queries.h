// Questions about a node that code above the graph may ask.
#pragma once

#include <functional>

#include "graph/node.h"

namespace gpufuse {

// The node that a chain of views rearranges, or the node itself if it is no view.
const Node& behind_views(const Node& node);
// How the node, as a matrix, walks over behind_views(node), if that needs no division.
std::optional<Walk> walk_behind_views(const Node& node, Index rows, Index cols);

// Whether the element `at` is known without a kernel to be a finite number. `read` gives an
// element of a stored node.
using ElementReader = std::function<double(const NodePtr& stored, Index at)>;
bool is_surely_finite(const NodePtr& node, Index at, const ElementReader& read);

}  // namespace gpufuse
