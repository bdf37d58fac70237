// Evenly spaced host numbers, which the device can compute instead of being sent them.
#pragma once

#include <optional>

#include "bridge/array.h"

namespace gpufuse {

// first, first + step ... as R's numbers.
struct Progression {
  double first;
  double step;
};

// That of from:to, while R has not written out its values.
std::optional<Progression> compact_progression(SEXP x);
// Such a vector as a lazy node, if it is long. Otherwise null.
NodePtr progression_node(SEXP x, bool as_float);

}  // namespace gpufuse
