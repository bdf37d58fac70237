// Small dense matrices on the host, by Eigen. Its headers are slow to compile, so only host.cpp
// includes them.
#pragma once

#include <vector>

#include "backend/backend.h"

namespace gpufuse::linalg {

// LAPACK's geqrf, in place of the column-major `a`. Returns tau.
std::vector<double> factor_qr(std::vector<double>& a, Index rows);

// Takes the R factor of a matrix without pivoting. Column j is dependent if its distance from the
// span of the earlier independent columns is below limits[j].
std::vector<bool> find_dependent(std::vector<double> r, const std::vector<double>& limits);

}  // namespace gpufuse::linalg
