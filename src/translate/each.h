// Calling a translated function once for each element, row or column of device arrays.
#pragma once

#include "translate/compiled.h"

namespace gpufuse::translate {

// Element i of the input of call `item` is values[item * item_step + i * element_step].
struct Slices {
  Input input;
  NodePtr values;
  Index item_step;
  Index element_step;
};

enum class Team { if_faster, never, always };

struct Results {
  NodePtr values;  // one result after another
  Index width;
  Labels names;
};

// With `single`, each result must be one number. Throws GaveUp with the first call that did.
Results call_each(const ObjectPtr& function, const std::vector<Slices>& slices, Index count,
                  const std::vector<Extra>& extras, bool single, int most_steps,
                  Team team = Team::if_faster);

}  // namespace gpufuse::translate
