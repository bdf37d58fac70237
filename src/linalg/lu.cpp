#include "linalg/lu.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "codegen/program.h"
#include "linalg/norm.h"
#include "linalg/product.h"
#include "linalg/triangular.h"
#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

constexpr Index kPanel = 64;
// Without a solver library, a matrix up to this order is one panel.
constexpr Index kSmallOrder = 128;
// A random vector misses the inverse's largest direction by this factor once in as many matrices.
constexpr double kProbeMargin = 1e6;
constexpr int kMaxEstimateSteps = 5;

double sum_of_magnitudes(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [](double sum, double value) { return sum + std::abs(value); });
}

std::vector<Index> factor_in_panels(const Matrix& a) {
  const Index n = a.rows;
  std::vector<Index> swaps;
  for (Index first = 0; first < n; first += kPanel) {
    const Index size = std::min(kPanel, n - first);
    const Index next = first + size;
    const Matrix panel = a.block(first, first, n - first, size);
    HostMatrix factors = to_host(panel);
    const std::vector<Index> within = factor_lu(factors);
    for (const Index row : within) swaps.push_back(first + row);
    launch(program(number_source(a.type) + include("linalg/swap.cl")), "swap_rows",
           grid_of(divide_up(n, context().group_size())), a.buffer, n, first,
           to_device(within)->buffer, size);
    copy(to_device(factors, a.type), panel);
    const Matrix beside = a.block(first, next, size, n - next);
    solve_triangular(a.block(first, first, size, size), Triangle::unit_lower, beside);
    subtract_product(a.corner(next, next), a.block(next, first, n - next, size), beside);
    host::check_interrupt();
  }
  return swaps;
}

// A lower and an upper triangle whose product is a matrix with its rows in another order.
class Factors {
 public:
  // May overwrite `a`, which is finite. No element's magnitude exceeds `size`.
  Factors(const Matrix& a, double size) : lower_(a), upper_(a), order_(a.rows), size_(size) {
    std::iota(order_.begin(), order_.end(), 0);
    std::vector<Index> swaps;
    if (a.rows <= kSmallOrder && context().device().solver() == nullptr) {
      small_ = to_host(a);
      swaps = factor_lu(*small_);
      lower_ = upper_ = to_device(*small_, a.type);
      for (Index i = 0; i < a.rows; ++i) pivots_.push_back((*small_)(i, i));
    } else if (!use_cholesky(a, size)) {
      Solver* solver = context().device().solver();
      swaps = solver != nullptr ? solver->getrf(job_for(a)) : factor_in_panels(a);
      pivots_ = to_host(a.diagonal());
    }
    for (Index i = 0; i < static_cast<Index>(swaps.size()); ++i) {
      std::swap(order_[i], order_.at(swaps[i]));
      if (swaps[i] != i) sign_ = -sign_;
    }
  }

  const std::vector<double>& pivots() const { return pivots_; }
  int sign() const { return sign_; }

  NodePtr inverse() const {
    if (lower_triangle_ == Triangle::lower) return inverse_from_cholesky(upper_);
    return solve(identity(upper_.type, upper_.rows, upper_.rows));
  }

  NodePtr solve(const NodePtr& b) const {
    const Matrix x =
        copy_of(select_rows(b, upper_.rows, order_), upper_.rows, b->length / upper_.rows);
    solve_in_place(x);
    return x.node();
  }

  // Above `size` times the 1-norm of the inverse, but for one matrix in kProbeMargin.
  double condition_bound() const {
    // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): a call must give the same answer each time.
    std::minstd_rand generator;
    std::vector<double> probe(upper_.rows);
    for (double& value : probe) value = static_cast<double>(generator()) / 0x1p30 - 1;
    return kProbeMargin * condition_from(solve_vector(probe, false));
  }

  // Just below `size` times the 1-norm of the inverse (Hager 1984, "Condition estimates").
  // Swapping rows does not change that norm.
  double condition_estimate() const {
    std::vector<double> x(upper_.rows, 1.0 / static_cast<double>(upper_.rows));
    double best = condition_bound() / kProbeMargin / static_cast<double>(upper_.rows);
    double last = 0;
    for (int step = 0; step < kMaxEstimateSteps; ++step) {
      x = solve_vector(x, false);
      const double norm = condition_from(x);
      if (!std::isfinite(norm)) return INFINITY;
      if (norm <= last) break;
      best = std::max(best, last = norm);
      for (double& value : x) value = value < 0 ? -1 : 1;
      x = solve_vector(x, true);
      const auto steepest = std::max_element(
          x.begin(), x.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
      std::fill(x.begin(), x.end(), 0);
      *steepest = 1;
    }
    return best;
  }

 private:
  // Several times faster than LU, since it needs no search for pivots. A matrix that is nearly
  // singular is left to LU, whose exact zeros decide base R's errors.
  bool use_cholesky(const Matrix& a, double size) {
    if (largest_magnitude(map("-", {a.node(), a.t().node()})) != 0) return false;
    const Cholesky found = try_cholesky(a.node(), a.rows);
    if (found.failed_order > 0) return false;
    pivots_ = to_host(found.upper.diagonal());
    for (double& pivot : pivots_) pivot *= pivot;
    const double noise = static_cast<double>(a.rows) * epsilon(a.type) * size;
    if (*std::min_element(pivots_.begin(), pivots_.end()) <= noise) return false;
    upper_ = found.upper;
    lower_ = upper_.t();
    lower_triangle_ = Triangle::lower;
    return true;
  }

  void solve_in_place(const Matrix& x) const {
    solve_triangular(lower_, lower_triangle_, x);
    solve_triangular(upper_, Triangle::upper, x);
  }

  // A power of two near the root of `size`. Right-hand sides of this size have solutions far from
  // overflow and underflow, whatever the matrix's units.
  double probe_scale() const { return std::ldexp(1.0, std::ilogb(size_) / 2); }

  double condition_from(const std::vector<double>& solution) const {
    return size_ / probe_scale() * sum_of_magnitudes(solution);
  }

  // The solution for `b` times probe_scale(), with the rows in their swapped order.
  std::vector<double> solve_vector(const std::vector<double>& b, bool transposed) const {
    HostMatrix x{upper_.rows, 1, b};
    const double scale = probe_scale();
    for (double& value : x.values) value *= scale;
    if (small_ && !transposed) {
      solve_triangular(*small_, Triangle::unit_lower, x);
      solve_triangular(*small_, Triangle::upper, x);
      return x.values;
    }
    const Matrix on_device = to_device(x, upper_.type);
    if (transposed && lower_triangle_ == Triangle::unit_lower) {
      solve_triangular(upper_.t(), Triangle::lower, on_device);
      solve_triangular(lower_.t(), Triangle::unit_upper, on_device);
    } else {
      solve_in_place(on_device);
    }
    return to_host(on_device).values;
  }

  Matrix lower_;
  Matrix upper_;
  Triangle lower_triangle_ = Triangle::unit_lower;
  std::optional<HostMatrix> small_;
  std::vector<Index> order_;
  std::vector<double> pivots_;
  double size_;
  int sign_ = 1;
};

Error ill_conditioned(double reciprocal) {
  return {"singular", text("system is computationally singular: reciprocal condition number = ",
                           std::isnan(reciprocal) ? 0.0 : reciprocal)};
}

}  // namespace

NodePtr solve(const NodePtr& a, const NodePtr& b, Index n, double tolerance) {
  const Type type = working_type(b ? std::max(a->type, b->type) : a->type);
  const Matrix matrix = copy_of(convert(a, type), n, n);
  const Margin columns{Margin::each_column, n};
  const double norm = largest_sum(matrix.node(), columns);
  if (!std::isfinite(norm)) {
    if (tolerance > 0) throw ill_conditioned(0);
    throw Declined("the matrix is not finite");
  }

  const Factors factors(matrix, norm);
  const std::vector<double>& pivots = factors.pivots();
  const Index zero = std::find(pivots.begin(), pivots.end(), 0) - pivots.begin() + 1;
  if (zero <= n) {
    throw Error("singular", text("system is exactly singular: U[", zero, ",", zero, "] = 0"));
  }
  NodePtr x = b ? factors.solve(convert(b, type)) : factors.inverse();
  // One more right-hand side clears most matrices, which spares them the estimate's several.
  if (tolerance > 0 && !(factors.condition_bound() * tolerance < 1)) {
    const double reciprocal =
        b ? 1 / factors.condition_estimate() : 1 / (norm * largest_sum(x, columns));
    if (!(reciprocal >= tolerance)) throw ill_conditioned(reciprocal);
  }
  return x;
}

Determinant determinant(const NodePtr& a, Index n) {
  const Matrix matrix = copy_of(convert(a, working_type(a->type)), n, n);
  const double largest = largest_magnitude(matrix.node());
  if (std::isnan(largest)) return {largest, 1};
  if (std::isinf(largest)) throw Declined("the matrix is not finite");

  const Factors factors(matrix, largest);
  Determinant result{0, factors.sign()};
  for (const double pivot : factors.pivots()) {
    if (pivot == 0) return {-INFINITY, 1};
    result.log_modulus += std::log(std::abs(pivot));
    if (pivot < 0) result.sign = -result.sign;
  }
  return result;
}

}  // namespace gpufuse::linalg
