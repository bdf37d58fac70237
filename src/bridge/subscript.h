// From R's subscripts to positions. Evenly spaced host subscripts never reach the device.
#pragma once

#include <vector>

#include "algorithms/subscript/subscript.h"
#include "bridge/array.h"

namespace gpufuse {

// Whether x's values are a node's and the host has no copy to read.
bool is_only_on_device(SEXP x);

// Whether read_subscripts() takes this: numbers, logicals, or a symbol for an empty subscript.
bool is_plain_subscript(SEXP subscript);
// Whether it is a matrix with a column for each of x's dimensions.
bool is_coordinates(SEXP x, SEXP subscript);

// One for each element of the list, checked against x's shape.
std::vector<Subscript> read_subscripts(SEXP x, SEXP subscripts);

}  // namespace gpufuse
