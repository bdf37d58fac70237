// Least squares with LINPACK's QR decomposition, for matrices of any height.
#pragma once

#include "linalg/qr.h"

namespace gpufuse::linalg {

struct LeastSquares {
  Qr decomposition;
  // cols x responses, in the pivot's order, with zeros beyond the rank.
  std::vector<double> coefficients;
  NodePtr effects;  // t(Q) y
  NodePtr residuals;
};

// x and y have `rows` rows, and may be larger than the device. See decompose_qr() for `tolerance`.
// Gives nothing if a value is not finite. The result is in doubles.
std::optional<LeastSquares> least_squares(const NodePtr& x, const NodePtr& y, Index rows,
                                          double tolerance);

}  // namespace gpufuse::linalg
