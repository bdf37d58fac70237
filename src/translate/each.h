// Calling a translated function once for each element, row or column of device arrays.
#pragma once

#include "translate/compiled.h"

namespace gpufuse::translate {

// Element i of the input of call `item` is values[item * item_step + i * element_step].
struct InputArray {
  Input input;
  NodePtr values;
  Index item_step;
  Index element_step;
};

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

// Scratch memory for `callers` work-items. Lowers `callers` to as many as fit and can run at once.
// Null if the budget has no cells.
BufferPtr allocate_scratch(const Budget& budget, Index& callers);
// A bound on the simple operations of one call. See codegen/pacing.h.
double most_work_per_call(Translation& translation);
// Whether to make `count` calls with GF_TEAM. `by_column` says that each input is a long stretch
// of memory.
bool team_is_faster(const Translation& translation, Index count, bool by_column);
// For tests: team_is_faster() is then true wherever a team can run.
void force_teams(bool always);

}  // namespace gpufuse::translate
