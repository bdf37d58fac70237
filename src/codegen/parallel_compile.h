// Compiling an algorithm's kernels side by side, so that its first call waits only for the slowest.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace gpufuse {

// While one exists, the first program() that must compile also compiles those that `sources` lists.
// Until then `sources` is not called.
class ParallelCompile {
 public:
  explicit ParallelCompile(std::function<std::vector<std::string>()> sources);
  ~ParallelCompile();
  ParallelCompile(const ParallelCompile&) = delete;
  ParallelCompile& operator=(const ParallelCompile&) = delete;

  // The program for this full source if it is or was compiled in parallel, and otherwise null.
  static std::unique_ptr<Program> take(const std::string& source);

 private:
  std::function<std::vector<std::string>()> sources_;
  ParallelCompile* outer_;
};

}  // namespace gpufuse
