#include "linalg/qr.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/host.h"
#include "linalg/norm.h"
#include "linalg/triangular.h"

namespace gpufuse::linalg {
namespace {

// Lengths beyond this or its reciprocal are too near the end of the range once they are squared.
double largest_safe_length(Type type) { return type == Type::float32 ? 1e12 : 1e120; }

}  // namespace

std::vector<double> limits_for(const NodePtr& x, Index rows, double tolerance) {
  std::vector<double> limits = lengths(x, {Margin::each_column, rows});
  const auto finite = [](double value) { return std::isfinite(value); };
  if (!std::all_of(limits.begin(), limits.end(), finite) && !finite(largest_magnitude(x))) {
    throw Error("value", "NA/NaN/Inf in 'x'");
  }
  for (double& limit : limits) {
    if (limit == 0) limit = 1;
    if (std::max(limit, 1 / limit) > largest_safe_length(x->type)) {
      throw Declined("a column is extremely large or small");
    }
    limit *= tolerance;
  }
  return limits;
}

namespace {

// When many columns are alike, rounding in floats can leave this share of a dependent column's
// length.
constexpr double kFloatDoubt = 1e-3;

bool rank_needs_doubles(const Matrix& a, const std::vector<double>& diagonal,
                        const std::vector<double>& limits, double tolerance) {
  if (a.type != Type::float32 || !context().info().fp64 || tolerance <= 0) return false;
  const auto clear = [&](double length, double limit) {
    return std::abs(length) >= limit / tolerance * kFloatDoubt;
  };
  return !std::equal(diagonal.begin(), diagonal.end(), limits.begin(), clear);
}

// LINPACK scales each reflector by tau. It also reflects a column that is already zero below the
// diagonal, which LAPACK leaves alone, and never reflects the last row.
void convert_to_linpack(const Matrix& a, const std::vector<double>& diagonal,
                        std::vector<double> tau, Qr& result) {
  std::vector<double> signs(tau.size(), 1);
  for (std::size_t j = 0; j < tau.size(); ++j) {
    const bool last = static_cast<Index>(j) == a.rows - 1;
    if (last ? tau[j] != 0 : tau[j] == 0 && diagonal[j] != 0) {
      signs[j] = -1;
      tau[j] = 2;
    }
  }
  tau.resize(a.cols);
  const NodePtr scales = in_each_row(to_device(tau, a.type), a.rows);
  // Columns without a reflector keep the length of what is left of them.
  if (a.cols >= a.rows) {
    const std::vector<double> last = a.corner(a.rows - 1, a.rows - 1).values();
    std::transform(last.begin(), last.end(), tau.begin() + (a.rows - 1),
                   [](double value) { return std::abs(value); });
  }

  // Rows past the last sign lie wholly below the diagonal.
  const NodePtr on_device = to_device(signs, a.type);
  const NodePtr row_signs = a.rows <= a.cols
                                ? in_each_column(on_device, a.cols)
                                : gather(on_device, in_each_column(positions(a.rows), a.cols));
  const NodePtr factors = by_position(">", a.rows, a.cols, scales, row_signs);
  result.qr = matrix_of(map("*", {a.node(), factors}), a.rows, a.cols).node();
  result.qraux = std::move(tau);
}

}  // namespace

Qr decompose_qr(const NodePtr& x, Index rows, Index cols, double tolerance) {
  const NodePtr values = convert(x, working_type(x->type));
  const Index steps = std::min(rows, cols);
  Matrix a = copy_of(values, rows, cols);
  const std::vector<double> limits = limits_for(a.node(), rows, tolerance);
  std::vector<double> tau = factor_householder(a);

  Qr result{nullptr, steps, {}, std::vector<Index>(cols)};
  std::iota(result.pivot.begin(), result.pivot.end(), 0);
  std::vector<double> diagonal = to_host(a.diagonal());
  if (rank_needs_doubles(a, diagonal, limits, tolerance)) {
    a = {};
    result = decompose_qr(convert(values, Type::float64), rows, cols, tolerance);
    result.qr = matrix_of(convert(result.qr, Type::float32), rows, cols).node();
    return result;
  }
  const auto long_enough = [](double length, double limit) { return std::abs(length) >= limit; };
  if (!std::equal(diagonal.begin(), diagonal.end(), limits.begin(), long_enough)) {
    // The triangular factor's columns have the lengths and angles of x's, so they decide the order.
    const std::vector<bool> dependent =
        find_dependent(to_host(upper_triangle(a.block(0, 0, steps, cols))), limits);
    result.rank = std::min(move_dependent_last(result.pivot, dependent), rows);
    if (!std::is_sorted(result.pivot.begin(), result.pivot.end())) {
      a = {};
      a = copy_of(select_columns(values, rows, result.pivot), rows, cols);
      tau = factor_householder(a);
      diagonal = to_host(a.diagonal());
    }
  }
  convert_to_linpack(a, diagonal, std::move(tau), result);
  return result;
}

Reflectors reflectors_of(const Matrix& qr, const std::vector<double>& qraux, Index rank) {
  const std::vector<double> heads(qraux.begin(), qraux.begin() + std::min(rank, qr.rows - 1));
  Reflectors q{qr, heads, heads};
  std::replace(q.divisors.begin(), q.divisors.end(), 0.0, 1.0);
  return q;
}

NodePtr coefficients(const Reflectors& q, Index rank, const std::vector<Index>& pivot,
                     const Matrix& y) {
  if (rank == 0) return constant(na_real(), y.type, q.tails.cols * y.cols);
  const Matrix r = q.tails.block(0, 0, rank, rank);
  if (first_zero_pivot(r) > 0) throw Error("singular", "exact singularity in 'qr.coef'");
  reflect(q, Reflect::q_transposed, y);
  const Matrix solution = copy_of(y.block(0, 0, rank, y.cols).node(), rank, y.cols);
  solve_triangular(r, Triangle::upper, solution);
  std::vector<Index> places(q.tails.cols, -1);
  for (Index i = 0; i < rank; ++i) places.at(pivot.at(i)) = i;
  return select_rows(solution.node(), rank, places);
}

NodePtr project(const Reflectors& q, Index rank, bool within, const Matrix& y) {
  reflect(q, Reflect::q_transposed, y);
  const NodePtr kept =
      map(within ? "<" : ">=", {in_each_column(positions(y.rows), y.cols), index_constant(rank)});
  const Matrix part = copy_of(map("ifelse", {kept, y.node(), constant(0, y.type)}), y.rows, y.cols);
  reflect(q, Reflect::q, part);
  return part.node();
}

}  // namespace gpufuse::linalg
