// A block of a lazy array, as an expression that reads only what the block needs.
#pragma once

#include <map>
#include <tuple>

#include "graph/node.h"
#include "memory/spill.h"

namespace gpufuse {

// Rows and columns of a matrix, counted from 0.
struct Block {
  Index row;
  Index col;
  Index rows;
  Index cols;
};

// Pushes index maps down to the leaves of a graph, where it uploads the wanted elements of spilled
// buffers. Nodes that the graphs share are shared by their blocks. A Window is a step of a long
// loop: it checks for an interrupt, and is a HandleScope.
class Window final : public Resource {
 public:
  Window();
  ~Window() override;
  // Work on a block is not cut up again.
  static bool is_open();

  // `node` is a matrix with `height` rows.
  NodePtr of(const NodePtr& node, Index height, const Block& block);

 private:
  NodePtr along(const NodePtr& node, const Walk& walk, Index rows, Index cols);
  NodePtr along_new(const NodePtr& node, const Walk& walk, Index rows, Index cols);
  // Every position of `where` is within the node.
  NodePtr at(const NodePtr& node, const NodePtr& where);
  NodePtr at_new(const NodePtr& node, const NodePtr& where);
  NodePtr checked_at(const NodePtr& node, const NodePtr& where);
  template <typename Part>
  NodePtr remade(const Node& node, Index length, const Part& part);

  HandleScope scope_;
  std::map<std::tuple<NodePtr, Index, Index, Index, Index, Index>, NodePtr> blocks_;
  std::map<std::pair<NodePtr, NodePtr>, NodePtr> picks_;
};

// Calls `copy` with the size of an element of `type`, as a constant that lets memcpy() inline.
template <typename Copy>
void with_element_size(Type type, const Copy& copy) {
  if (size_of(type) == 4) return copy(std::integral_constant<Index, 4>());
  if (size_of(type) == 8) return copy(std::integral_constant<Index, 8>());
  copy(std::integral_constant<Index, 16>());
}

}  // namespace gpufuse
