// Small dense matrices on the host: the panels and cores of the factorisations.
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

HostMatrix host_identity(Index n);
HostMatrix multiply(const HostMatrix& a, const HostMatrix& b);
// Solves t x = b in place of b, for an upper or unit_lower t.
void solve_triangular(const HostMatrix& t, Triangle triangle, HostMatrix& b);

// Leaves the upper factor, with zeros below it. Returns 0, or the order of the first minor that is
// not positive.
Index factor_cholesky(HostMatrix& a);
// LAPACK's getrf and geqrf. The first needs rows >= cols, and returns the swaps counted from 0; the
// second returns tau.
std::vector<Index> factor_lu(HostMatrix& a);
std::vector<double> factor_qr(HostMatrix& a);

// Given the R factor of unpivoted columns, those that lie within their `limits` of the span of the
// earlier columns that do not.
std::vector<bool> find_dependent(HostMatrix r, const std::vector<double>& limits);

}  // namespace gpufuse::linalg
