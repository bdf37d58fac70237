// What R's call stack says about the running call: who made it, and who would see its warnings.
#pragma once

#include <vector>

#include "bridge/edge.h"

namespace gpufuse {

// The elements of the list that R/core-warnings.R knows as an `origin`.
enum OriginField { kCall, kGeneric, kWarnOption, kPlan, kOriginFields };

// The running call's origin, without a plan. `handlers` gets the numbers of the frames that have a
// handler for warnings, or that are signalling any condition.
SEXP read_call_stack(std::vector<int>& handlers);

bool has_global_handlers();

}  // namespace gpufuse
