#include "linalg/host.h"

// Scalar code rounds the same way wherever a matrix lies in memory. It also avoids the compilers'
// warnings about Eigen's SIMD types.
#define EIGEN_DONT_VECTORIZE
// RcppEigen 0.3.3 would otherwise pop a warning pragma that it never pushed.
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Householder>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

using HostMatrix = Eigen::Map<Eigen::MatrixXd>;

// Reflects `length` rows from `top` so that column `col` has zeros below the first. Returns tau.
double reflect(HostMatrix& a, Index top, Index col, Index length) {
  auto column = a.col(col).segment(top, length);
  auto rest = a.block(top, col + 1, length, a.cols() - col - 1);
  double tau = 0;
  double beta = 0;
  column.makeHouseholderInPlace(tau, beta);
  if (tau == 0) return 0;
  column(0) = 1;
  const Eigen::RowVectorXd steps = tau * (column.transpose() * rest);
  rest.noalias() -= column * steps;
  column(0) = beta;
  return tau;
}

}  // namespace

std::vector<double> factor_qr(std::vector<double>& a, Index rows) {
  HostMatrix matrix(a.data(), rows, static_cast<Index>(a.size()) / rows);
  std::vector<double> tau(matrix.diagonalSize());
  for (Index j = 0; j < matrix.diagonalSize(); ++j) tau[j] = reflect(matrix, j, j, rows - j);
  return tau;
}

std::vector<bool> find_dependent(std::vector<double> r, const std::vector<double>& limits) {
  const auto cols = static_cast<Index>(limits.size());
  HostMatrix matrix(r.data(), static_cast<Index>(r.size()) / cols, cols);
  std::vector<bool> dependent(cols);
  Index rank = 0;
  for (Index col = 0; col < cols && rank < matrix.rows(); ++col) {
    // Each column left out adds one row below the diagonal to those that follow.
    const Index length = std::min(col + 1, matrix.rows()) - rank;
    dependent[col] = matrix.col(col).segment(rank, length).norm() < limits[col];
    if (!dependent[col]) reflect(matrix, rank++, col, length);
    host::check_interrupt();
  }
  return dependent;
}

}  // namespace gpufuse::linalg
