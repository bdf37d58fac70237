// The results of a compiled function, as R values.
#pragma once

#include "bridge/edge.h"
#include "translate/each.h"

namespace gpufuse {

// What attributes() gives for one of some results that are not packed, as far as that is known.
SEXP attributes_of(const translate::Results& results);
// A list with the value of each call, and NULL for one that gave up.
SEXP unpacked(const translate::Results& results);

}  // namespace gpufuse
