#include "linalg/host.h"

// Scalar code rounds the same way wherever a matrix lies in memory. It also avoids the compilers'
// warnings about Eigen's SIMD types.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Householder>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

Eigen::Map<Eigen::MatrixXd> mapped(HostMatrix& a) { return {a.values.data(), a.rows, a.cols}; }

// Reflects `length` rows from `top` so that column `col` has zeros below the first. Returns tau.
double reflect(HostMatrix& a, Index top, Index col, Index length) {
  auto column = mapped(a).col(col).segment(top, length);
  auto rest = mapped(a).block(top, col + 1, length, a.cols - col - 1);
  double tau = 0;
  double beta = 0;
  column.makeHouseholderInPlace(tau, beta);
  column(0) = beta;
  std::vector<double> workspace(a.cols);
  rest.applyHouseholderOnTheLeft(column.tail(length - 1), tau, workspace.data());
  return tau;
}

}  // namespace

std::vector<double> factor_qr(HostMatrix& a) {
  std::vector<double> tau(std::min(a.rows, a.cols));
  for (Index j = 0; j < std::min(a.rows, a.cols); ++j) tau[j] = reflect(a, j, j, a.rows - j);
  return tau;
}

std::vector<bool> find_dependent(HostMatrix r, const std::vector<double>& limits) {
  std::vector<bool> dependent(r.cols);
  Index rank = 0;
  for (Index col = 0; col < r.cols && rank < r.rows; ++col) {
    // Each column left out adds one row below the diagonal to those that follow.
    const Index length = std::min(col + 1, r.rows) - rank;
    dependent[col] = mapped(r).col(col).segment(rank, length).norm() < limits[col];
    if (!dependent[col]) reflect(r, rank++, col, length);
    host::check_interrupt();
  }
  return dependent;
}

}  // namespace gpufuse::linalg
