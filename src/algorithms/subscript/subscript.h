// R's subscripts, resolved to positions. Everything here is checked before any kernel uses it.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// What a subscript runs along.
struct Dimension {
  Index extent;
  // A vector gives NA past its end, or grows. For an array's dimension that is an error.
  bool open;
};

// The positions chosen along one dimension, counted from 0.
struct Subscript {
  enum class Missing { no, yes, unknown };

  Dimension along;
  Index length = 0;
  // Without `where`, the positions are first, first + step ...
  Index first = 0;
  Index step = 1;
  // Of type index, and negative for NA.
  NodePtr where = nullptr;
  // No position is as large as this.
  Index reach = 0;
  Missing missing = Missing::no;
  bool may_repeat = false;

  bool is_strided() const { return !where; }
  NodePtr node() const;
  bool has_missing() const;
};

// What decides the meaning of numbers as a subscript. The bounds leave out NA and infinities.
struct NumberFacts {
  double least;
  double most;
  bool missing;
  bool may_repeat;
};

Subscript everything(Dimension along);
Subscript strided(Dimension along, Index first, Index step, Index length);
// Everything but the positions from `first` to before `end`.
Subscript all_but(Dimension along, Index first, Index end);

// These two wait for the device, unless `facts` says that the numbers are all positive.
Subscript from_numbers(Dimension along, const NodePtr& numbers, const NumberFacts& facts);
Subscript from_numbers(Dimension along, const NodePtr& numbers);
Subscript from_mask(Dimension along, const NodePtr& mask);
// A matrix with a column for each of `extents`. The result runs along the flat array.
Subscript from_coordinates(const std::vector<Index>& extents, const NodePtr& coordinates);

// Throws if a mask of this length is too long.
void check_mask_length(Dimension along, Index length);
[[noreturn]] void throw_mixed_signs();

// For a subscript on each dimension of an array: the number of elements chosen, and their flat
// positions in R's order, as a view if all are strided and within the array, and as a node.
Index chosen_length(const std::vector<Subscript>& subscripts);
std::optional<View> chosen_view(const std::vector<Subscript>& subscripts);
NodePtr chosen_positions(const std::vector<Subscript>& subscripts);

NodePtr extract(const NodePtr& x, const std::vector<Subscript>& subscripts);

}  // namespace gpufuse
