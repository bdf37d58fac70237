// Small dense matrices on the host, by Eigen. Its headers are slow to compile, so only host.cpp
// includes them.
#pragma once

#include <vector>

#include "backend/blas.h"

namespace gpufuse::linalg {

struct HostMatrix {
  Index rows = 0;
  Index cols = 0;
  std::vector<double> values;  // column-major
};

// LAPACK's geqrf. Returns tau.
std::vector<double> factor_qr(HostMatrix& a);

// Takes the R factor of a matrix without pivoting. Column j is dependent if its distance from the
// span of the earlier independent columns is below limits[j].
std::vector<bool> find_dependent(HostMatrix r, const std::vector<double>& limits);

}  // namespace gpufuse::linalg
