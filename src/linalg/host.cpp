// The one file that includes Eigen. Every matrix is a View, to keep the instantiations few.
#include "linalg/host.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

using View = Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>>;
using Column = Eigen::Map<Eigen::VectorXd>;

View block(const HostMatrix& a, Index top, Index left, Index rows, Index cols) {
  return {const_cast<double*>(a.values.data()) + top + left * a.rows, rows, cols,
          Eigen::OuterStride<>(a.rows)};
}

View whole(const HostMatrix& a) { return block(a, 0, 0, a.rows, a.cols); }

Column column(const HostMatrix& a, Index top, Index col, Index length) {
  return {block(a, top, col, length, 1).data(), length};
}

void subtract_product(View c, const View& a, const View& b) { c.noalias() -= a * b; }

void solve_unit_lower(const View& t, View b) {
  t.triangularView<Eigen::UnitLower>().solveInPlace(b);
}

// Halves the columns, so that most of the work is products (Toledo 1997).
void factor_lu(HostMatrix& a, Index first, Index count, std::vector<Index>& swaps) {
  if (count == 1) {
    Column below = column(a, first, first, a.rows - first);
    Eigen::Index largest = 0;
    below.cwiseAbs().maxCoeff(&largest);
    swaps[first] = first + largest;
    for (Index col = 0; col < a.cols; ++col) std::swap(a(first, col), a(first + largest, col));
    const double pivot = below[0];
    if (pivot != 0) column(a, first + 1, first, a.rows - first - 1) /= pivot;
    return;
  }
  const Index half = count / 2;
  const Index next = first + half;
  factor_lu(a, first, half, swaps);
  const View beside = block(a, first, next, half, count - half);
  solve_unit_lower(block(a, first, first, half, half), beside);
  subtract_product(block(a, next, next, a.rows - next, count - half),
                   block(a, next, first, a.rows - next, half), beside);
  factor_lu(a, next, count - half, swaps);
}

// Reflects `length` rows from `top` so that column `col` has zeros below the first. Returns tau.
double reflect(HostMatrix& a, Index top, Index col, Index length) {
  Column tail = column(a, top + 1, col, length - 1);
  const double head = a(top, col);
  const double rest = tail.norm();
  if (rest == 0) {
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

HostMatrix host_identity(Index n) {
  HostMatrix a{n, n, std::vector<double>(n * n)};
  for (Index i = 0; i < n; ++i) a(i, i) = 1;
  return a;
}

HostMatrix multiply(const HostMatrix& a, const HostMatrix& b) {
  HostMatrix c{a.rows, b.cols, std::vector<double>(a.rows * b.cols)};
  subtract_product(whole(c), whole(a), whole(b));
  for (double& value : c.values) value = 0 - value;
  return c;
}

void solve_triangular(const HostMatrix& t, Triangle triangle, HostMatrix& b) {
  View x = whole(b);
  const View factor = whole(t);
  if (triangle == Triangle::unit_lower) return solve_unit_lower(factor, x);
  factor.triangularView<Eigen::Upper>().solveInPlace(x);
}

Index factor_cholesky(HostMatrix& a) {
  for (Index col = 0; col < a.cols; ++col) {
    for (Index row = 0; row <= col; ++row) {
      const double rest = a(row, col) - column(a, 0, row, row).dot(column(a, 0, col, row));
      if (row == col && !(rest > 0)) return col + 1;
      a(row, col) = row == col ? std::sqrt(rest) : rest / a(row, row);
    }
    column(a, col + 1, col, a.rows - col - 1).setZero();
  }
  return 0;
}

std::vector<Index> factor_lu(HostMatrix& a) {
  std::vector<Index> swaps(a.cols);
  factor_lu(a, 0, a.cols, swaps);
  return swaps;
}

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
