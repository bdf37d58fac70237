// Loops that read and assign a few elements at a time. Each such call on the device costs a launch
// or a wait, so the array moves to the host once those have cost as much as a download.
#pragma once

#include "bridge/altrep.h"

namespace gpufuse {

// Counts one such call, and returns whether the host should serve it. A read downloads x if so.
bool reads_elements_on_host(SEXP x);
bool writes_elements_on_host(SEXP x);

// Where x's counts are kept, or null for a vector that has never been on the device.
ElementUse* element_use_of(SEXP x);

}  // namespace gpufuse
