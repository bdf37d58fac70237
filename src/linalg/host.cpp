#include "linalg/host.h"

// Scalar code rounds the same way wherever a matrix lies in memory. It also avoids the compilers'
// warnings about Eigen's SIMD types.
#define EIGEN_DONT_VECTORIZE
// RcppEigen 0.3.3 would otherwise pop a warning pragma that it never pushed.
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Cholesky>
#include <Eigen/Householder>
#include <algorithm>
#include <numeric>

#include "memory/host.h"

namespace gpufuse::linalg {
namespace {

using HostMatrix = Eigen::Map<Eigen::MatrixXd>;
using Eigen::MatrixXd;

// A fit from t(X) X loses as many digits as the largest uncentred variance inflation factor has.
constexpr double kMaxInflation = 256;
// Sums of squares beyond this or its reciprocal are too near the end of the range.
constexpr double kLargestSquare = 1e240;
// An element of an orthonormal column that is smaller than this is taken for a rounded zero.
constexpr double kRoundedZero = 1e-14;

HostMatrix with_rows(std::vector<double>& values, Index rows) {
  return {values.data(), rows, static_cast<Index>(values.size()) / rows};
}

std::vector<double> values_of(const MatrixXd& a) { return {a.data(), a.data() + a.size()}; }

std::vector<Index> in_order(Index count) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// For an upper triangle u.
MatrixXd solved(const MatrixXd& u, const MatrixXd& b) {
  return u.triangularView<Eigen::Upper>().solve(b);
}

// Turns the top square of an orthonormal Q into the LU factors of Q - S, for the diagonal of signs
// S that it returns. The whole L then holds Householder's vectors for Q (Ballard et al. 2014,
// "Reconstructing Householder vectors from tall-skinny QR").
Eigen::VectorXd factor_with_signs(MatrixXd& q) {
  Eigen::VectorXd signs(q.cols());
  for (Index j = 0; j < q.cols(); ++j) {
    const Index rest = q.cols() - j - 1;
    signs(j) = q(j, j) < -kRoundedZero ? 1 : -1;
    q(j, j) -= signs(j);
    q.col(j).tail(rest) /= q(j, j);
    q.bottomRightCorner(rest, rest).noalias() -= q.col(j).tail(rest) * q.row(j).tail(rest);
  }
  return signs;
}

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
  HostMatrix matrix = with_rows(a, rows);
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

Index move_dependent_last(std::vector<Index>& pivot, const std::vector<bool>& dependent) {
  const auto kept = [&](Index col) { return !dependent[col]; };
  return std::stable_partition(pivot.begin(), pivot.end(), kept) - pivot.begin();
}

std::optional<Basis> basis_from_gram(std::vector<double> gram, Index cols, double tolerance) {
  const HostMatrix g = with_rows(gram, cols);
  const Eigen::ArrayXd squares = g.diagonal();
  if (!(squares < kLargestSquare && squares > 1 / kLargestSquare).all()) return std::nullopt;
  const Eigen::LLT<MatrixXd, Eigen::Upper> cholesky(g);
  if (cholesky.info() != Eigen::Success) return std::nullopt;
  const MatrixXd r = cholesky.matrixU();
  const MatrixXd inverse = solved(r, MatrixXd::Identity(cols, cols));
  const Eigen::ArrayXd inflation = squares * inverse.rowwise().squaredNorm().array();
  if (!(inflation < kMaxInflation && inflation * tolerance * tolerance < 1).all()) return {};
  return Basis{values_of(inverse), values_of(r), in_order(cols), cols};
}

Basis orthonormalise(std::vector<double>& x, const std::vector<double>& limits) {
  const auto cols = static_cast<Index>(limits.size());
  const Index rows = static_cast<Index>(x.size()) / cols;
  HostMatrix a = with_rows(x, rows);
  const MatrixXd given = a;
  const auto triangle = [&] { return values_of(a.topRows(cols).triangularView<Eigen::Upper>()); };
  std::vector<double> tau = factor_qr(x, rows);

  Basis basis{values_of(MatrixXd::Identity(cols, cols)), {}, in_order(cols)};
  basis.rank = move_dependent_last(basis.pivot, find_dependent(triangle(), limits));
  if (basis.rank < cols) {
    for (Index j = 0; j < cols; ++j) a.col(j) = given.col(basis.pivot[j]);
    tau = factor_qr(x, rows);
  }
  basis.r = triangle();
  MatrixXd q = MatrixXd::Identity(rows, cols);
  for (Index j = cols - 1; j >= 0; --j) {
    a(j, j) = 1;
    const auto v = a.col(j).tail(rows - j);
    const Eigen::RowVectorXd steps = tau[j] * (v.transpose() * q.bottomRows(rows - j));
    q.bottomRows(rows - j).noalias() -= v * steps;
  }
  a = q;
  return basis;
}

TallFit fit_in_basis(Basis basis, std::vector<double> top_of_b, std::vector<double> b_cross_y,
                     std::vector<double> top_of_y) {
  const auto p = static_cast<Index>(basis.pivot.size());
  const Index rank = basis.rank;
  const MatrixXd t = with_rows(basis.transform, p);
  const MatrixXd r = with_rows(basis.r, p);
  MatrixXd within = t.transpose() * with_rows(b_cross_y, p);
  within.bottomRows(p - rank).setZero();
  MatrixXd coefficients = within;
  coefficients.topRows(rank) = solved(r.topLeftCorner(rank, rank), within.topRows(rank));

  MatrixXd lu = MatrixXd(with_rows(top_of_b, p)) * t;
  const Eigen::VectorXd signs = factor_with_signs(lu);
  const MatrixXd lower = lu.triangularView<Eigen::UnitLower>();
  const MatrixXd to_lower = t * solved(lu, MatrixXd::Identity(p, p));
  // LINPACK scales each vector by its tau, and has none for a column of zeros.
  const Eigen::VectorXd tau = (r.diagonal().array() == 0).select(0, lu.diagonal().cwiseAbs());
  MatrixXd top = lower * tau.asDiagonal();
  top.triangularView<Eigen::Upper>() = signs.asDiagonal() * r;

  // The reflectors subtract a combination of their vectors from y. The first effects are known, and
  // decide which.
  MatrixXd effects = with_rows(top_of_y, p);
  MatrixXd steps = effects - signs.asDiagonal() * within;
  lower.triangularView<Eigen::UnitLower>().solveInPlace(steps);
  steps.bottomRows(p - rank).setZero();
  effects -= lower * steps;
  effects.topRows(rank) = (signs.asDiagonal() * within).topRows(rank);
  return {values_of(coefficients), values_of(tau),
          values_of(t * within),   values_of(to_lower * tau.asDiagonal()),
          values_of(top),          values_of(to_lower * steps),
          values_of(effects)};
}

}  // namespace gpufuse::linalg
