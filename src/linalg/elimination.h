// Gaussian elimination with tournament pivoting, without a wait for the device.
#pragma once

#include <array>

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// `a` has no gaps, and no more rows than columns. Its leading square becomes L and U, as in
// LAPACK's getrf, and each further column b becomes the y of L y = P b. What follows a zero pivot
// is undefined.
class Elimination {
 public:
  explicit Elimination(const Matrix& a);

  // 1 if the exchanges of rows were even in number, else -1.
  int sign() const;
  // Applies later blocks' exchanges of rows to the earlier columns of L. Call it at most once.
  void complete_lower() const;

 private:
  struct Round {
    BufferPtr rows;
    BufferPtr names;
  };
  struct Columns {
    Index first;
    Index count;
  };

  void factor(Index first, Index last, Index end, Index width);
  void choose_pivots(const Matrix& panel, Index first);
  void spread(Index first, Index below, Index after, Index solved, Columns before) const;

  Matrix a_;
  Index block_;
  Program& contest_;
  Program& spread_;
  BufferPtr moves_;
  std::array<Round, 2> rounds_;
};

}  // namespace gpufuse::linalg
