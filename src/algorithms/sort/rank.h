// Ranks.
#pragma once

#include <string>

#include "graph/node.h"

namespace gpufuse {

enum class Ties { average, first, last, min, max };

// From R's name for the method.
Ties ties_named(const std::string& name);

// Ranks from 1 within each column of `rows` elements, or with 0 within all of x: doubles for
// Ties::average, and otherwise integers. Missing values are ranked in their order, last or first,
// or with `keep_na` stay NA.
NodePtr rank(const NodePtr& x, Index rows = 0, Ties ties = Ties::average, bool keep_na = false,
             bool na_last = true);

}  // namespace gpufuse
