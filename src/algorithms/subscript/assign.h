// New arrays made of parts of others: assignment and concatenation.
#pragma once

#include <vector>

#include "algorithms/subscript/subscript.h"

namespace gpufuse {

// x with `values` recycled into the chosen positions, where the last of repeated positions wins
// and missing ones are skipped. A vector grows to the subscript's reach. The result has the wider
// of the two types. `values` is not empty unless nothing is chosen.
NodePtr assign(const NodePtr& x, std::vector<Subscript> subscripts, const NodePtr& values);
// The same in x's own buffer. False, with nothing changed, unless that buffer is x's alone and x
// keeps its type and length. The caller must hold the only pointer to x.
bool assign_in_place(const NodePtr& x, std::vector<Subscript> subscripts, const NodePtr& values);
// The lazy form for one value, and a mask that is neither empty nor longer than x.
NodePtr assign_where(const NodePtr& x, const NodePtr& mask, const NodePtr& value);

// The parts end to end, in the widest of their types.
NodePtr concatenate(const std::vector<NodePtr>& parts);
// The same for matrices of `cols` columns each, one below another.
NodePtr stack_rows(const std::vector<NodePtr>& parts, Index cols);
// Each element as often as `counts` says. Those are whole, not negative, and sum to `length`.
NodePtr repeat_each(const NodePtr& x, const NodePtr& counts, Index length);
// x cut to `length`, or padded with NA.
NodePtr resize(const NodePtr& x, Index length);

}  // namespace gpufuse
