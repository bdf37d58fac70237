// A tall matrix is written as X = (B T) R, where B T has orthonormal columns and T and R are small.
// Every long result is then a product of B and a small matrix, and products can be streamed.
#include "linalg/least_squares.h"

#include <algorithm>
#include <cmath>

#include "linalg/host.h"
#include "linalg/norm.h"
#include "linalg/product.h"
#include "linalg/triangular.h"
#include "schedule/chunks.h"

namespace gpufuse::linalg {
namespace {

constexpr Type kDouble = Type::float64;
// The host's share of the work grows with the cube of the width.
constexpr Index kMaxNarrowWidth = 128;

struct Tall {
  NodePtr node;
  Index rows;
  Index cols;

  std::vector<double> top(Index height) const {
    return to_host(view(node, {0, {{height, 1}, {cols, rows}}}));
  }
  NodePtr times(const std::vector<double>& small) const {
    const Index width = static_cast<Index>(small.size()) / cols;
    return matrix_product(node, to_device(small, kDouble), rows, cols, width);
  }
  std::vector<double> cross(const Tall& other) const {
    return to_host(matrix_product(transpose(node, rows, cols), other.node, cols, rows, other.cols));
  }
};

bool is_finite(const NodePtr& x) { return std::isfinite(largest_magnitude(x)); }

// `fresh` with other values in its first rows. Nothing else may have read it.
NodePtr with_top(const Tall& fresh, const std::vector<double>& top) {
  evaluate_anywhere(fresh.node);
  const Block block{0, 0, static_cast<Index>(top.size()) / fresh.cols, fresh.cols};
  write_block(to_device(top, kDouble), *fresh.node->buffer, fresh.rows, block);
  return fresh.node;
}

LeastSquares fit_by_products(const Tall& b, const Basis& basis, const Tall& y) {
  const TallFit small = fit_in_basis(basis, b.top(b.cols), b.cross(y), y.top(b.cols));
  const auto remainder = [&](const std::vector<double>& weights) {
    NodePtr rest = map("-", {y.node, b.times(weights)});
    evaluate_anywhere(rest);
    return rest;
  };
  const NodePtr qr = with_top({b.times(small.to_reflectors), b.rows, b.cols}, small.top_of_qr);
  return {{qr, basis.rank, small.qraux, basis.pivot},
          small.coefficients,
          with_top({remainder(small.to_effects), y.rows, y.cols}, small.top_of_effects),
          remainder(small.to_fitted)};
}

LeastSquares fit_by_reflectors(const Tall& x, const Tall& y, double tolerance) {
  LeastSquares fit{decompose_qr(x.node, x.rows, x.cols, tolerance), {}, y.node, y.node};
  const Index rank = fit.decomposition.rank;
  fit.coefficients.resize(x.cols * y.cols);
  if (rank == 0) return fit;
  const Matrix qr = matrix_of(fit.decomposition.qr, x.rows, x.cols);
  const Reflectors q = reflectors_of(qr, fit.decomposition.qraux, rank);
  const Matrix effects = copy_of(y.node, y.rows, y.cols);
  reflect(q, Reflect::q_transposed, effects);
  fit.effects = effects.node();

  const Matrix solution = zero_matrix(kDouble, x.cols, y.cols);
  solve_triangular(qr.block(0, 0, rank, rank), Triangle::upper, effects.block(0, 0, rank, y.cols),
                   solution.block(0, 0, rank, y.cols));
  fit.coefficients = solution.values();

  const Matrix residuals = copy_of(fit.effects, y.rows, y.cols);
  copy(zero_matrix(kDouble, rank, y.cols), residuals.block(0, 0, rank, y.cols));
  reflect(q, Reflect::q, residuals);
  fit.residuals = residuals.node();
  return fit;
}

// Factors each band of rows, and then the stack of their triangles (Demmel, Grigori, Hoemmen and
// Langou 2012, "Communication-optimal parallel and sequential QR and LU factorizations").
LeastSquares fit_in_bands(const Tall& x, const Tall& y, double tolerance) {
  const Index p = x.cols;
  const std::vector<double> limits = limits_for(x.node, x.rows, tolerance);
  const Index most = chunk_length({x.node}, kReflectionCopies * sizeof(double), x.node->length) / p;
  const Index bands =
      std::max<Index>(std::min(divide_up(x.rows, std::max(most, p)), x.rows / p), 1);
  const auto band = [&](Index i) {
    const Index first = x.rows * i / bands;
    return Block{first, 0, x.rows * (i + 1) / bands - first, p};
  };
  const BufferPtr buffer = allocate_on_host(kDouble, x.node->length);
  std::vector<double> stack(bands * p * p);
  for (Index i = 0; i < bands; ++i) {
    Window window;
    const Block block = band(i);
    const Matrix a = copy_of(window.of(x.node, x.rows, block), block.rows, p);
    Reflectors q{a, {}, {}};
    for (const double tau : factor_householder(a)) q.add(tau);
    const std::vector<double> r = to_host(upper_triangle(a.block(0, 0, p, p)));
    for (Index col = 0; col < p; ++col) std::copy_n(&r[col * p], p, &stack[(col * bands + i) * p]);
    const Matrix columns = copy_of(identity(kDouble, block.rows, p), block.rows, p);
    reflect(q, Reflect::q_of_triangle, columns);
    write_block(columns.node(), *buffer, x.rows, block);
  }

  const Basis basis = orthonormalise(stack, limits);
  const NodePtr b = stored(buffer, kDouble, x.node->length);
  for (Index i = 0; i < bands; ++i) {
    Window window;
    const Block block = band(i);
    std::vector<double> part(p * p);
    for (Index col = 0; col < p; ++col)
      std::copy_n(&stack[(col * bands + i) * p], p, &part[col * p]);
    write_block(Tall{window.of(b, x.rows, block), block.rows, p}.times(part), *buffer, x.rows,
                block);
  }
  return fit_by_products({b, x.rows, p}, basis, y);
}

}  // namespace

std::optional<LeastSquares> least_squares(const NodePtr& x, const NodePtr& y, Index rows,
                                          double tolerance) {
  const Tall a{convert(x, kDouble), rows, x->length / rows};
  const Tall b{convert(y, kDouble), rows, y->length / rows};
  evaluate_anywhere(b.node);
  if (!is_finite(b.node)) return std::nullopt;
  const bool fits = fits_on_device({a.node, b.node}, a.node->bytes()) &&
                    has_room_to_reflect(a.node->length + b.node->length);
  const bool tall = rows >= 2 * a.cols;
  if (tall && (a.cols <= kMaxNarrowWidth || !fits)) {
    if (fits) evaluate(a.node);
    if (const std::optional<Basis> basis = basis_from_gram(a.cross(a), a.cols, tolerance)) {
      return fit_by_products(a, *basis, b);
    }
  }
  if (!is_finite(a.node)) return std::nullopt;
  const auto in_bands = [&] {
    if (!tall) throw Declined("the matrix is wide, and too large for the device");
    return fit_in_bands(a, b, tolerance);
  };
  if (!fits) return in_bands();
  return whole_or_chunked(
      {a.node, b.node}, a.node->bytes(), [&] { return fit_by_reflectors(a, b, tolerance); },
      in_bands);
}

}  // namespace gpufuse::linalg
