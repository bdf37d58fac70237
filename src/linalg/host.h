// Small dense matrices on the host: the smallest panels and the core of the QR factorisation.
#pragma once

#include <vector>

#include "backend/blas.h"

namespace gpufuse::linalg {

struct HostMatrix {
  Index rows = 0;
  Index cols = 0;
  std::vector<double> values;  // column-major

  double& operator()(Index row, Index col) { return values[row + col * rows]; }
  double operator()(Index row, Index col) const { return values[row + col * rows]; }
};

// LAPACK's geqrf. Returns tau.
std::vector<double> factor_qr(HostMatrix& a);

// Given the R factor of unpivoted columns, those that lie within their `limits` of the span of the
// earlier columns that do not.
std::vector<bool> find_dependent(HostMatrix r, const std::vector<double>& limits);

}  // namespace gpufuse::linalg
