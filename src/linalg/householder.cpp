#include "linalg/householder.h"

#include <algorithm>
#include <cmath>

#include "linalg/product.h"
#include "linalg/triangular.h"
#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

constexpr Index kPanel = 128;
constexpr Index kReflectedTogether = 256;
// The host factors a panel of this many elements in about the time of a few launches.
constexpr Index kSmallPanel = Index{1} << 14;
// cuSOLVER passes over a panel once for each column, which is slow if it has outgrown the cache.
constexpr Index kTallRows = Index{1} << 15;

NodePtr in_each_row(const std::vector<double>& values, Index first, const Matrix& like) {
  const std::vector<double> part(values.begin() + first, values.begin() + first + like.cols);
  return linalg::in_each_row(to_device(part, like.type), like.rows);
}

// The product of the reflectors is I - V T V', and the inverse of T is the upper triangle of V'V
// with the divisors on its diagonal (Joffrain et al. 2006, "Accumulating Householder
// transformations, revisited").
void reflect_block(const Reflectors& q, Index first, Index count, bool transposed,
                   const Matrix& c) {
  if (c.cols == 0) return;
  const Matrix tails = q.tails.block(first, first, c.rows, count);
  const NodePtr tops =
      by_position("==", c.rows, count, in_each_row(q.heads, first, tails), constant(0, c.type));
  const Matrix v = matrix_of(by_position(">", c.rows, count, tails.node(), tops), c.rows, count);
  const Matrix gram = multiply(v.t(), v, true);
  const Matrix inverse =
      matrix_of(by_position("==", count, count, in_each_row(q.divisors, first, gram), gram.node()),
                count, count);
  const Matrix w = multiply(v.t(), c);
  solve_triangular(inverse, transposed ? Triangle::lower : Triangle::upper, w);
  subtract_product(c, v, w);
}

double distance_from_identity(const HostMatrix& a) {
  double squares = 0;
  for (Index col = 0; col < a.cols; ++col) {
    for (Index row = 0; row < a.rows; ++row) squares += std::pow(a(row, col) - (row == col), 2);
  }
  return std::sqrt(squares);
}

// Two rounds of Cholesky QR (Yamamoto et al. 2015), from whose Q the reflectors follow by an LU
// factorisation (Ballard et al. 2014, "Reconstructing Householder vectors from tall-skinny QR").
// Returns nothing, and leaves `a` alone, if its columns are too nearly dependent for that.
std::vector<double> factor_by_products(const Matrix& a) {
  const Index n = a.cols;
  HostMatrix first = to_host(multiply(a.t(), a, true));
  if (factor_cholesky(first) != 0) return {};
  const Matrix q = copy_of(a.node(), a.rows, n);
  solve_triangular(to_device(first, a.type).t(), Triangle::lower, q.t());
  HostMatrix second = to_host(multiply(q.t(), q, true));
  if (!(distance_from_identity(second) < 0.5) || factor_cholesky(second) != 0) return {};

  // The first n rows of q - S second = V U, where the signs S keep the pivots from cancelling.
  HostMatrix top = to_host(q.block(0, 0, n, n));
  std::vector<double> tau(n);
  std::vector<double> signs(n);
  for (Index j = 0; j < n; ++j) {
    signs[j] = top(j, j) >= 0 ? -1 : 1;
    for (Index col = j; col < n; ++col) top(j, col) -= signs[j] * second(j, col);
    tau[j] = std::abs(top(j, j)) / second(j, j);
    for (Index row = j + 1; row < n; ++row) top(row, j) /= top(j, j);
    for (Index col = j + 1; col < n; ++col) {
      const double factor = top(j, col);
      for (Index row = j + 1; row < n; ++row) top(row, col) -= top(row, j) * factor;
    }
  }
  // U is well-conditioned, so its inverse is safe to multiply by.
  HostMatrix inverse = host_identity(n);
  solve_triangular(top, Triangle::upper, inverse);
  copy(multiply(q.corner(n, 0), to_device(inverse, a.type)), a.corner(n, 0));

  const HostMatrix r = multiply(second, first);
  for (Index col = 0; col < n; ++col) {
    for (Index row = 0; row <= col; ++row) top(row, col) = signs[row] * r(row, col);
  }
  copy(to_device(top, a.type), a.block(0, 0, n, n));
  return tau;
}

std::vector<double> factor_panel(const Matrix& a);

std::vector<double> factor_in_panels(const Matrix& a, Index width) {
  std::vector<double> tau;
  Reflectors q{a, {}, {}};
  const Index steps = std::min(a.rows, a.cols);
  for (Index first = 0; first < steps; first += width) {
    const Index count = std::min(width, steps - first);
    for (const double value : factor_panel(a.block(first, first, a.rows - first, count))) {
      tau.push_back(value);
      q.heads.push_back(value != 0 ? 1 : 0);
      q.divisors.push_back(value != 0 ? 1 / value : 1);
    }
    reflect_block(q, first, count, true, a.corner(first, first + count));
    host::check_interrupt();
  }
  return tau;
}

std::vector<double> factor_panel(const Matrix& a) {
  if (a.rows * a.cols > kSmallPanel && a.rows >= 2 * a.cols) {
    std::vector<double> tau = factor_by_products(a);
    if (!tau.empty()) return tau;
    // Halving parts a dependent column from those that it depends on.
    if (a.cols > 1) return factor_in_panels(a, divide_up(a.cols, 2));
  }
  HostMatrix panel = to_host(a);
  std::vector<double> tau = factor_qr(panel);
  copy(to_device(panel, a.type), a);
  return tau;
}

}  // namespace

void reflect(const Reflectors& q, Reflect how, const Matrix& c) {
  const auto count = static_cast<Index>(q.heads.size());
  const Index blocks = divide_up(count, kReflectedTogether);
  const bool transposed = how == Reflect::q_transposed;
  for (Index block = 0; block < blocks; ++block) {
    const Index first = (transposed ? block : blocks - 1 - block) * kReflectedTogether;
    const Index untouched = how == Reflect::q_of_triangle ? std::min(first, c.cols) : 0;
    reflect_block(q, first, std::min(kReflectedTogether, count - first), transposed,
                  c.corner(first, untouched));
  }
}

std::vector<double> factor_householder(const Matrix& a) {
  const bool tall = a.rows >= kTallRows && a.rows >= 8 * a.cols;
  Solver* solver = tall ? nullptr : context().device().solver();
  if (solver == nullptr) return factor_in_panels(a, kPanel);
  const Matrix tau = new_matrix(a.type, std::min(a.rows, a.cols), 1);
  solver->geqrf(job_for(a), tau.buffer->memory());
  return to_host(tau).values;
}

}  // namespace gpufuse::linalg
