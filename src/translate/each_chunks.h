// Calling a translated function over arrays that may exceed the device.
#pragma once

#include "translate/each.h"

namespace gpufuse::translate {

// As call_each(), for slices that are elements, rows or columns. What the function captures must
// fit on the device.
Results call_each_any_size(const ObjectPtr& function, const std::vector<Slices>& slices,
                           Index count, const std::vector<Extra>& extras, int most_steps);

}  // namespace gpufuse::translate
