#include "linalg/lu.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "algorithms/reduce/summary.h"
#include "linalg/cholesky.h"
#include "linalg/elimination.h"
#include "linalg/norm.h"
#include "linalg/triangular.h"

namespace gpufuse::linalg {
namespace {

// Below this order, finding out whether Cholesky's factorisation applies takes longer than it
// saves.
constexpr Index kWorthCholesky = 300;
// A random right-hand side underestimates the inverse's norm by this factor with a probability of
// about its reciprocal.
constexpr double kProbeMargin = 1e6;
constexpr int kMaxEstimateSteps = 5;

double sum_of_magnitudes(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [](double sum, double value) { return sum + std::abs(value); });
}

// Fetches vectors of one length with one wait.
std::vector<std::vector<double>> to_host_together(const std::vector<NodePtr>& vectors) {
  const Index n = vectors[0]->length;
  const auto count = static_cast<Index>(vectors.size());
  const NodePtr which = in_each_row(positions(count), n);
  NodePtr all;
  for (Index i = 0; i < count; ++i) {
    const NodePtr next = in_each_column(convert(vectors[i], context().real_type()), count);
    all = i == 0 ? next : map("ifelse", {map("==", {which, index_constant(i)}), next, all});
  }
  const std::vector<double> values = to_host(all);
  std::vector<std::vector<double>> result;
  for (auto at = values.begin(); at != values.end(); at += n) result.emplace_back(at, at + n);
  return result;
}

// Twice as fast as elimination or more, since it needs no search for pivots. A matrix that is
// nearly singular is left to elimination, whose exact zeros decide base R's errors.
std::optional<Matrix> cholesky_if_safe(const Matrix& a) {
  if (a.rows < kWorthCholesky) return std::nullopt;
  for (const Index cols : {Index{1}, a.cols}) {
    const NodePtr mirrored = a.t().block(0, 0, a.rows, cols).node();
    if (largest_magnitude(map("-", {a.block(0, 0, a.rows, cols).node(), mirrored})) != 0) return {};
  }
  const Cholesky found = try_cholesky(a.node(), a.rows);
  if (found.failed_order > 0) return std::nullopt;
  const std::vector<double> roots = to_host(found.upper.diagonal());
  const double least = *std::min_element(roots.begin(), roots.end());
  const double noise = static_cast<double>(a.rows) * epsilon(a.type) *
                       largest_sum(a.node(), {Margin::each_column, a.rows});
  return least * least > noise ? std::optional(found.upper) : std::nullopt;
}

// A lower and an upper triangle whose product is a matrix with its rows in another order, and the
// solutions for some right-hand sides.
class Factors {
 public:
  Factors(const Matrix& a, const std::optional<Matrix>& cholesky, const std::vector<NodePtr>& sides)
      : definite_(cholesky.has_value()) {
    const Index n = a.rows;
    const Index first = definite_ ? 0 : n;
    Index cols = first;
    for (const NodePtr& side : sides) cols += side->length / n;
    const Matrix all = new_matrix(a.type, n, cols);
    cols = first;
    for (const NodePtr& side : sides) {
      const Matrix values = side->is_stored() ? matrix_of(side, n, side->length / n)
                                              : copy_of(side, n, side->length / n);
      copy(values, all.block(0, cols, n, values.cols));
      cols += values.cols;
    }
    solutions_ = all.corner(0, first);
    upper_ = cholesky.value_or(all.block(0, 0, n, n));
    if (definite_) {
      solve_triangular(upper_.t(), Triangle::lower, solutions_);
    } else {
      copy(a, upper_);
      elimination_.emplace(all);
    }
    solve_triangular(upper_, Triangle::upper, solutions_);
  }

  const Matrix& solutions() const { return solutions_; }
  NodePtr pivots() const {
    return definite_ ? map("square", {upper_.diagonal()}) : upper_.diagonal();
  }
  int sign() const { return elimination_ ? elimination_->sign() : 1; }

  // A close lower bound on `norm` times the 1-norm of the inverse (Hager 1984, "Condition
  // estimates"), which the order of the rows does not affect. Call it at most once.
  double condition_estimate(double norm) const {
    if (elimination_) elimination_->complete_lower();
    // Right-hand sides of this size have solutions far from overflow and underflow, whatever the
    // matrix's units.
    const double scale = std::ldexp(1.0, std::ilogb(norm) / 2);
    std::vector<double> x(upper_.rows, scale / static_cast<double>(upper_.rows));
    double best = 0;
    for (int step = 0; step < kMaxEstimateSteps; ++step) {
      x = solve_vector(x, false);
      const double condition = norm / scale * sum_of_magnitudes(x);
      if (!std::isfinite(condition)) return INFINITY;
      if (condition <= best) break;
      best = condition;
      for (double& value : x) value = value < 0 ? -scale : scale;
      x = solve_vector(x, true);
      const auto steepest = std::max_element(
          x.begin(), x.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
      std::fill(x.begin(), x.end(), 0);
      *steepest = scale;
    }
    return best;
  }

 private:
  // With the rows in their swapped order.
  std::vector<double> solve_vector(const std::vector<double>& b, bool transposed) const {
    const Matrix x = matrix_of(to_device(b, upper_.type), upper_.rows, 1);
    if (transposed || definite_) {
      solve_triangular(upper_.t(), Triangle::lower, x);
    } else {
      solve_triangular(upper_, Triangle::unit_lower, x);
    }
    if (transposed && !definite_) {
      solve_triangular(upper_.t(), Triangle::unit_upper, x);
    } else {
      solve_triangular(upper_, Triangle::upper, x);
    }
    return x.values();
  }

  bool definite_;
  Matrix upper_;  // unless `definite_`, with the lower triangle below its diagonal
  Matrix solutions_;
  std::optional<Elimination> elimination_;
};

// Values between -1 and 1.
NodePtr random_vector(Index n, Type type) {
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): a call must give the same answer each time.
  std::minstd_rand generator;
  std::vector<double> values(n);
  for (double& value : values) value = static_cast<double>(generator()) / 0x1p30 - 1;
  return to_device(values, type);
}

Error ill_conditioned(double reciprocal) {
  return {"singular", text("system is computationally singular: reciprocal condition number = ",
                           std::isnan(reciprocal) ? 0.0 : reciprocal)};
}

}  // namespace

NodePtr solve(const NodePtr& a, const NodePtr& b, Index n, double tolerance) {
  const Type type = working_type(b ? std::max(a->type, b->type) : a->type);
  const Matrix matrix = matrix_of(convert(a, type), n, n);
  const Margin columns{Margin::each_column, n};
  const NodePtr sums = sum(map("abs", {matrix.node()}), false, columns);
  const std::optional<Matrix> cholesky = cholesky_if_safe(matrix);

  // One more right-hand side, the probe, shows most matrices to be well-conditioned. Its size keeps
  // its solution from underflow.
  const NodePtr scale = convert(map("sqrt", {slice(sums, 0, 1)}), type);
  std::vector<NodePtr> sides{map("*", {random_vector(n, type), scale})};
  if (b || !cholesky) sides.push_back(b ? convert(b, type) : identity(type, n, n));
  const Factors factors(matrix, cholesky, sides);
  const Matrix solutions = factors.solutions().corner(0, 1);
  NodePtr x = sides.size() > 1 ? copy_of(solutions.node(), n, solutions.cols).node()
                               : inverse_from_cholesky(cholesky.value());

  const auto found =
      to_host_together({sums, factors.pivots(), factors.solutions().block(0, 0, n, 1).node()});
  const auto finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(found[0].begin(), found[0].end(), finite)) {
    if (tolerance > 0) throw ill_conditioned(0);
    throw Declined("the matrix is not finite");
  }
  const Index zero = std::find(found[1].begin(), found[1].end(), 0) - found[1].begin() + 1;
  if (zero <= n) {
    throw Error("singular", text("system is exactly singular: U[", zero, ",", zero, "] = 0"));
  }
  const double norm = *std::max_element(found[0].begin(), found[0].end());
  const double probed = norm / std::sqrt(found[0][0]) * sum_of_magnitudes(found[2]);
  if (tolerance > 0 && !(kProbeMargin * probed * tolerance < 1)) {
    const double condition =
        b ? std::max(factors.condition_estimate(norm), probed / static_cast<double>(n))
          : norm * largest_sum(x, columns);
    if (!(1 / condition >= tolerance)) throw ill_conditioned(1 / condition);
  }
  return x;
}

Determinant determinant(const NodePtr& a, Index n) {
  const Matrix matrix = matrix_of(convert(a, working_type(a->type)), n, n);
  const double largest = largest_magnitude(matrix.node());
  if (std::isnan(largest)) return {largest, 1};
  if (std::isinf(largest)) throw Declined("the matrix is not finite");

  const Factors factors(matrix, cholesky_if_safe(matrix), {});
  Determinant result{0, factors.sign()};
  for (const double pivot : to_host(factors.pivots())) {
    if (pivot == 0) return {-INFINITY, 1};
    result.log_modulus += std::log(std::abs(pivot));
    if (pivot < 0) result.sign = -result.sign;
  }
  return result;
}

}  // namespace gpufuse::linalg
