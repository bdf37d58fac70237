#include "linalg/triangular.h"

#include <algorithm>
#include <cmath>

#include "codegen/program.h"
#include "linalg/library.h"
#include "linalg/product.h"
#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

// The order up to which a work-item holds its column in registers.
constexpr Index kSubstituted = 32;
// With more right-hand sides than this, a work-item for each fills the device.
constexpr Index kManyColumns = Index{1} << 16;
constexpr Index kCholeskyPanel = 128;

void substitute(const Matrix& t, Triangle triangle, const Matrix& b) {
  const bool backwards = is_upper(triangle);
  const Index start = backwards ? t.rows - 1 : 0;
  const Index sign = backwards ? -1 : 1;
  const std::string source =
      number_source(t.type) + define("GF_ORDER", kSubstituted) + include("linalg/substitute.cl");
  launch(program(source), "substitute", grid_of(divide_up(b.cols, context().group_size())),
         static_cast<int>(t.rows), b.cols, static_cast<int>(is_unit(triangle)), t.buffer,
         t.corner(start, start).offset, sign * t.down(), sign * t.across(), b.buffer,
         b.corner(start, 0).offset, sign * b.down(), b.across());
}

// By substitution throughout, since inverting diagonal blocks loses accuracy where t is
// ill-conditioned.
void solve_by_halves(const Matrix& t, Triangle triangle, const Matrix& b) {
  const Index n = t.rows;
  if (n <= kSubstituted) return substitute(t, triangle, b);
  const Index early = divide_up(n / 2, kSubstituted) * kSubstituted;
  const Index late = n - early;
  const Index first = is_upper(triangle) ? late : 0;
  const Index second = is_upper(triangle) ? 0 : early;
  const Matrix known = b.block(first, 0, early, b.cols);
  const Matrix rest = b.block(second, 0, late, b.cols);
  solve_by_halves(t.block(first, first, early, early), triangle, known);
  subtract_product(rest, t.block(second, first, late, early), known);
  solve_by_halves(t.block(second, second, late, late), triangle, rest);
}

// Of the upper triangle, in place. Returns what factor_cholesky() does.
Index factor_in_panels(const Matrix& a) {
  for (Index first = 0; first < a.rows; first += kCholeskyPanel) {
    const Index size = std::min(kCholeskyPanel, a.rows - first);
    const Index next = first + size;
    const Matrix diagonal = a.block(first, first, size, size);
    HostMatrix factor = to_host(diagonal);
    if (const Index order = factor_cholesky(factor)) return first + order;
    copy(to_device(factor, a.type), diagonal);
    if (next == a.rows) break;
    const Matrix beside = a.block(first, next, size, a.cols - next);
    solve_triangular(diagonal.t(), Triangle::lower, beside);
    subtract_product(a.corner(next, next), beside.t(), beside, true);
    host::check_interrupt();
  }
  return 0;
}

template <typename Test>
Index first_on_diagonal(const Matrix& a, Test test) {
  const std::vector<double> values = to_host(a.diagonal());
  const auto found = std::find_if(values.begin(), values.end(), test);
  return found == values.end() ? 0 : found - values.begin() + 1;
}

}  // namespace

void solve_triangular(const Matrix& t, Triangle triangle, const Matrix& b) {
  if (b.cols == 0) return;
  Blas* blas = b.cols <= kManyColumns || t.rows > 8 * kSubstituted ? library() : nullptr;
  if (blas == nullptr || !library_solve(*blas, t, triangle, b)) solve_by_halves(t, triangle, b);
}

Index first_zero_pivot(const Matrix& t) {
  return first_on_diagonal(t, [](double value) { return value == 0; });
}

Cholesky try_cholesky(const NodePtr& x, Index n) {
  const NodePtr values = convert(x, working_type(x->type));
  Solver* solver = context().device().solver();
  // cuSOLVER is much faster on a lower triangle.
  const Matrix a =
      solver != nullptr ? copy_of(transpose(values, n, n), n, n).t() : copy_of(values, n, n);
  Index order = solver != nullptr ? solver->potrf(job_for(a.t())) : factor_in_panels(a);
  if (order == 0 && solver != nullptr) {
    order = first_on_diagonal(a, [](double value) { return std::isnan(value); });
  }
  return {a, order};
}

NodePtr cholesky(const NodePtr& x, Index n) {
  const auto [a, order] = try_cholesky(x, n);
  if (order > 0) {
    throw Error("singular",
                text("the leading minor of order ", order, " is not positive definite"));
  }
  return matrix_of(upper_triangle(a), n, n).node();
}

NodePtr inverse_from_cholesky(const Matrix& r) {
  if (const Index at = first_zero_pivot(r)) {
    throw Error("singular",
                text("element (", at, ", ", at, ") is zero, so the inverse cannot be computed"));
  }
  const Matrix inverse = copy_of(identity(r.type, r.rows, r.rows), r.rows, r.rows);
  solve_triangular(r, Triangle::upper, inverse);
  return multiply(inverse, inverse.t(), true).node();
}

}  // namespace gpufuse::linalg
