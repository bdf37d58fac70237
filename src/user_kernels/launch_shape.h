// From `.global` and `.local` to a grid that the device accepts.
#pragma once

#include "user_kernels/signature.h"

namespace gpufuse::kernels {

struct LaunchShape {
  std::vector<Index> global;  // 1 to 3 numbers of work-items
  std::vector<Index> local;   // empty if it is to be chosen
};

// `local_elements` is the length of the shortest array in local memory, or 0. Throws an error that
// names the limit which the launch exceeds.
Grid plan_grid(const LaunchShape& shape, const GroupUse& use, Index local_elements,
               const KernelLimits& limits, const DeviceInfo& device);

}  // namespace gpufuse::kernels
