// Fourier transforms from each backend's library. They run on the device's main queue.
#pragma once

#include <tuple>

#include "backend/backend.h"

namespace gpufuse {

// `batch` column-major complex arrays, one after another. Neither direction is scaled.
struct FftShape {
  std::vector<Index> extents;  // one to three, each at least 2
  Index batch;
  bool doubles;
  bool inverse;

  bool operator==(const FftShape& other) const {
    return std::tie(extents, batch, doubles, inverse) ==
           std::tie(other.extents, other.batch, other.doubles, other.inverse);
  }
  std::size_t bytes() const {
    std::size_t total = batch * (doubles ? 16 : 8);
    for (const Index extent : extents) total *= extent;
    return total;
  }
};

class FftPlan : public Resource {
 public:
  // The size of run()'s `work`.
  virtual std::size_t work_bytes() const = 0;
  // About how much device memory the plan itself keeps, outside the pool.
  virtual std::size_t held_bytes() const = 0;
  // `from` may be `to`, and is otherwise left as it is.
  virtual void run(Memory from, Memory to, Memory work) = 0;
};

}  // namespace gpufuse
