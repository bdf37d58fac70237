// Calling a translated function once for each element, row or column of device arrays.
#pragma once

#include "translate/launch.h"

namespace gpufuse::translate {

struct Results {
  NodePtr values;  // one result after another
  Index width;
  Labels names;
};

// Throws GaveUp for the first call that gives up.
Results call_each(const ObjectPtr& function, const std::vector<InputArray>& arrays, Index count,
                  const std::vector<Extra>& extras, int most_steps);

// The same for inputs that are elements, rows or columns of arrays that may exceed the device's
// memory. What the function captures must fit.
Results call_each_any_size(const ObjectPtr& function, const std::vector<InputArray>& arrays,
                           Index count, const std::vector<Extra>& extras, int most_steps);

}  // namespace gpufuse::translate
