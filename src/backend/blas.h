// Dense linear algebra from each backend's libraries. Calls run on the device's main queue.
#pragma once

#include "backend/backend.h"

namespace gpufuse {

enum class Precision { float32, float64 };

// A column-major matrix in device memory. `offset` and `stride` count elements.
struct MatrixRef {
  Memory memory;
  Index offset;
  Index stride;
  bool transposed = false;
};

class Blas : public Resource {
 public:
  // c = a b, where c is m x n and the shared extent is k. All three are positive.
  virtual void gemm(Precision precision, Index m, Index n, Index k, const MatrixRef& a,
                    const MatrixRef& b, const MatrixRef& c) = 0;
};

}  // namespace gpufuse
