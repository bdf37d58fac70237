#include "linalg/host.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

double* column(HostMatrix& a, Index top, Index col) { return a.values.data() + top + col * a.rows; }

double dot(const double* x, const double* y, Index length) {
  return std::transform_reduce(x, x + length, y, 0.0);
}

double norm(const double* x, Index length) { return std::sqrt(dot(x, x, length)); }

// Reflects `length` rows from `top` so that column `col` has zeros below the first. Returns tau.
double reflect(HostMatrix& a, Index top, Index col, Index length) {
  double* tail = column(a, top + 1, col);
  const Index below = length - 1;
  const double head = a(top, col);
  const double rest = norm(tail, below);
  // Less is nothing beside any column that is let in, and its square has lost digits.
  if (rest < 1e-150) {
    std::fill_n(tail, below, 0.0);
    return 0;
  }
  const double beta = head >= 0 ? -std::hypot(head, rest) : std::hypot(head, rest);
  const double tau = (beta - head) / beta;
  for (Index i = 0; i < below; ++i) tail[i] /= head - beta;
  a(top, col) = beta;
  for (Index later = col + 1; later < a.cols; ++later) {
    double* target = column(a, top + 1, later);
    const double step = tau * (a(top, later) + dot(tail, target, below));
    a(top, later) -= step;
    for (Index i = 0; i < below; ++i) target[i] -= step * tail[i];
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
    dependent[col] = norm(column(r, rank, col), length) < limits[col];
    if (!dependent[col]) reflect(r, rank++, col, length);
    host::check_interrupt();
  }
  return dependent;
}

}  // namespace gpufuse::linalg
