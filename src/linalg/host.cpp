// The one file that includes Eigen.
#include "linalg/host.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

using Column = Eigen::Map<Eigen::VectorXd>;

Column column(HostMatrix& a, Index top, Index col, Index length) {
  return {a.values.data() + top + col * a.rows, length};
}

// Reflects `length` rows from `top` so that column `col` has zeros below the first. Returns tau.
double reflect(HostMatrix& a, Index top, Index col, Index length) {
  Column tail = column(a, top + 1, col, length - 1);
  const double head = a(top, col);
  const double rest = tail.norm();
  // Less is nothing beside any column that is let in, and its square has lost digits.
  if (rest < 1e-150) {
    tail.setZero();
    return 0;
  }
  const double beta = head >= 0 ? -std::hypot(head, rest) : std::hypot(head, rest);
  const double tau = (beta - head) / beta;
  tail /= head - beta;
  a(top, col) = beta;
  for (Index later = col + 1; later < a.cols; ++later) {
    Column target = column(a, top + 1, later, length - 1);
    const double step = tau * (a(top, later) + tail.dot(target));
    a(top, later) -= step;
    target -= step * tail;
  }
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
    dependent[col] = column(r, rank, col, length).norm() < limits[col];
    if (!dependent[col]) reflect(r, rank++, col, length);
    host::check_interrupt();
  }
  return dependent;
}

}  // namespace gpufuse::linalg
