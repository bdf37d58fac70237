// Small dense matrices on the host, by Eigen. Its headers are slow to compile, so only host.cpp
// includes them.
#pragma once

#include <optional>
#include <vector>

#include "backend/backend.h"

namespace gpufuse::linalg {

// LAPACK's geqrf, in place of the column-major `a`. Returns tau.
std::vector<double> factor_qr(std::vector<double>& a, Index rows);

// Takes the R factor of a matrix without pivoting. Column j is dependent if its distance from the
// span of the earlier independent columns is below limits[j].
std::vector<bool> find_dependent(std::vector<double> r, const std::vector<double>& limits);
// Keeps the order within both kinds of column. Returns the number of independent ones.
Index move_dependent_last(std::vector<Index>& pivot, const std::vector<bool>& dependent);

// For a tall X and a matrix B of its size: B `transform` has orthonormal columns, and that times
// the triangle `r` gives X's columns in the order `pivot`. Both are square.
struct Basis {
  std::vector<double> transform;
  std::vector<double> r;
  std::vector<Index> pivot;
  Index rank = 0;
};

// With B = X, from t(X) X. Gives nothing unless X is so well conditioned that this is about as
// accurate as Householder's method.
std::optional<Basis> basis_from_gram(std::vector<double> gram, Index cols, double tolerance);
// Turns X into B, with the identity as the transform. See find_dependent() for `limits`.
Basis orthonormalise(std::vector<double>& x, const std::vector<double>& limits);

// The small parts of a least-squares fit. Each `to_` matrix multiplies B. Below its first rows,
// which are the `top_` ones, B `to_reflectors` is LINPACK's matrix and y - B `to_effects` is t(Q)
// y.
struct TallFit {
  std::vector<double> coefficients;
  std::vector<double> qraux;
  std::vector<double> to_fitted;
  std::vector<double> to_reflectors;
  std::vector<double> top_of_qr;
  std::vector<double> to_effects;
  std::vector<double> top_of_effects;
};

// Takes t(B) y, and as many of the first rows of B and y as B has columns.
TallFit fit_in_basis(Basis basis, std::vector<double> top_of_b, std::vector<double> b_cross_y,
                     std::vector<double> top_of_y);

}  // namespace gpufuse::linalg
