// Twins of a device, for tests. A twin passes its calls to the real device, but can fail on request
// and pose as other hardware.
#pragma once

#include <atomic>
#include <map>

#include "backend/backend.h"

namespace gpufuse {

// "allocate", "compile", "launch", "transfer" or "wait"; or "any" for all of them.
using Call = std::string;

// What the faulty devices of a process are to do. Change it only between operations.
struct Faults {
  Call call;
  // Such calls are counted from 1, and those from `first` to `last` fail.
  Index first = 0;
  Index last = 0;
  std::atomic<Index> calls{0};
  // Device allocations that have not been released.
  std::atomic<Index> blocks{0};
  // The PTX of each kernel that a compile-only twin was asked to launch, by the kernel's name.
  std::multimap<std::string, std::string> unlaunched;
};
Faults& faults();

struct Pose {
  // If false, the twin has no double precision, and refuses a kernel that has the type.
  bool fp64 = true;
  // A GPU's type and limits, with no capabilities beyond OpenCL 1.2 and no LAPACK.
  bool gpu = false;
  // If not 0, that GPU has the capabilities of this NVIDIA architecture and no libraries. It only
  // compiles its kernels, with NVRTC, so its results are meaningless.
  int architecture = 0;
};
FoundDevice faulty_device(const FoundDevice& real, Pose pose);

}  // namespace gpufuse
