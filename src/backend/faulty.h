// A device that fails on request, for tests. It passes all its calls to a real one.
#pragma once

#include <atomic>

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
};
Faults& faults();

// Without `fp64` it has no double precision, and refuses a kernel that has the type.
FoundDevice faulty_device(const FoundDevice& real, bool fp64);

}  // namespace gpufuse
