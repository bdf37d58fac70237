// Reads a small result while the device goes on with later work.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

class SideReader {
 public:
  // The commands queued so far leave `matrix`, which has no gaps, as it is to be read.
  void expect(const Matrix& matrix);
  // Waits for those commands only.
  std::vector<double> read();

 private:
  Matrix matrix_;
  std::unique_ptr<Event> ready_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace gpufuse::linalg
