// Exports: factorisations, linear systems, norms and covariances. R has checked the shapes.
#include <algorithm>

#include "gpufuse_types.h"
#include "linalg/cholesky.h"
#include "linalg/covariance.h"
#include "linalg/lu.h"
#include "linalg/norm.h"
#include "linalg/qr.h"
#include "linalg/spectrum.h"
#include "linalg/triangular.h"

using namespace gpufuse;
using namespace gpufuse::linalg;

namespace {

// A triangular factor or a decomposition, and a copy of the right-hand sides in the same type.
struct System {
  Matrix a;
  Matrix b;

  System(SEXP left, Index rows, SEXP right, Index right_rows) {
    const std::vector<NodePtr> nodes = nodes_of({left, right});
    const Type type = working_type(std::max(nodes[0]->type, nodes[1]->type));
    a = matrix_of(convert(nodes[0], type), rows, nodes[0]->length / rows);
    b = linalg::copy_of(convert(nodes[1], type), right_rows, nodes[1]->length / right_rows);
  }
};

Rcpp::RObject array_or_null(const NodePtr& node) { return node ? make_array(node) : R_NilValue; }

Rcpp::List list_of(const Spectrum& spectrum) {
  return Rcpp::List::create(Rcpp::Named("d") = spectrum.values,
                            Rcpp::Named("u") = array_or_null(spectrum.left),
                            Rcpp::Named("v") = array_or_null(spectrum.right));
}

}  // namespace

// A NULL `b` asks for the inverse.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_solve(SEXP a, SEXP b, Index n, double tolerance) {
  if (Rf_isNull(b) != FALSE) return solve(node_of(a), nullptr, n, tolerance);
  const std::vector<NodePtr> nodes = nodes_of({a, b});
  return solve(nodes[0], nodes[1], n, tolerance);
}

// The logarithm of the modulus, and the sign.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_determinant(const NodePtr& x, Index n) {
  const Determinant result = determinant(x, n);
  return {result.log_modulus, static_cast<double>(result.sign)};
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_chol(const NodePtr& x, Index n) { return cholesky(x, n); }

// [[Rcpp::export(rng = false)]]
NodePtr cpp_chol2inv(const NodePtr& x, Index rows, Index size) {
  const Matrix r = matrix_of(convert(x, working_type(x->type)), rows, x->length / rows);
  return inverse_from_cholesky(r.block(0, 0, size, size));
}

// Uses the first k rows and columns of r. x has k rows.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_backsolve(SEXP r, Index rows, SEXP x, Index k, bool upper, bool transposed) {
  const System system(r, rows, x, k);
  const Matrix t = system.a.block(0, 0, k, k);
  if (const Index at = first_zero_pivot(t)) {
    throw Error("singular",
                text("singular matrix in 'backsolve'. First zero in diagonal [", at, "]"));
  }
  solve_triangular(transposed ? t.t() : t, upper != transposed ? Triangle::upper : Triangle::lower,
                   system.b);
  return system.b.node();
}

// `type` is "O", "I", "F" or "M".
// [[Rcpp::export(rng = false)]]
double cpp_norm(const NodePtr& x, Index rows, const std::string& type) {
  if (type == "F") return lengths(x)[0];
  if (type == "M") return largest_magnitude(x);
  return largest_sum(x, {type == "I" ? Margin::each_row : Margin::each_column, rows});
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_qr(const NodePtr& x, Index rows, double tolerance) {
  const Qr result = decompose_qr(x, rows, x->length / rows, tolerance);
  std::vector<int> pivot;
  for (const Index col : result.pivot) pivot.push_back(static_cast<int>(col + 1));
  return Rcpp::List::create(Rcpp::Named("qr") = array_or_null(result.qr),
                            Rcpp::Named("rank") = static_cast<int>(result.rank),
                            Rcpp::Named("qraux") = result.qraux, Rcpp::Named("pivot") = pivot);
}

// `job` is "qy", "qty", "coef", "fitted", "resid", or "Q" for "qy" of an upper triangular y.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_qr_apply(const std::string& job, SEXP qr, Index rows, const std::vector<double>& qraux,
                     Index rank, const std::vector<int>& pivot, SEXP y) {
  const bool only_reflects = job == "qy" || job == "qty" || job == "Q";
  if (only_reflects && !has_room_to_reflect(Rf_xlength(qr) + Rf_xlength(y))) {
    const std::vector<NodePtr> nodes = nodes_of({qr, y});
    const Type type = working_type(std::max(nodes[0]->type, nodes[1]->type));
    const Reflectors q = reflectors_of({nullptr, type, rows}, qraux, rank);
    return reflect_in_chunks(convert(nodes[0], type), q, job == "qty", convert(nodes[1], type),
                             rows);
  }
  const System system(qr, rows, y, rows);
  const Reflectors q = reflectors_of(system.a, qraux, rank);
  if (job == "fitted" || job == "resid") return project(q, rank, job == "fitted", system.b);
  if (job == "coef") {
    std::vector<Index> columns(pivot.begin(), pivot.end());
    for (Index& col : columns) --col;
    return coefficients(q, rank, columns, system.b);
  }
  const Reflect forwards = job == "Q" ? Reflect::q_of_triangle : Reflect::q;
  reflect(q, job == "qty" ? Reflect::q_transposed : forwards, system.b);
  return system.b.node();
}

// The upper triangle of the first `height` rows of x.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_upper_triangle(const NodePtr& x, Index rows, Index height) {
  const Index cols = x->length / rows;
  return by_position("<=", height, cols, view(x, {0, {{height, 1}, {cols, rows}}}),
                     constant(0, x->type));
}

// A height x width matrix with `corner`, which is rows x rows, at its top left, then ones down the
// diagonal. A NULL corner is empty.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_extend_identity(SEXP corner, Index rows, Index height, Index width,
                            const std::string& type) {
  NodePtr ones = identity(working_type(type_named(type)), height, width);
  if (Rf_isNull(corner) != FALSE) return ones;
  const Matrix result = linalg::copy_of(ones, height, width);
  const Matrix part = matrix_of(convert(node_of(corner), result.type), rows, rows);
  const Index cols = std::min(rows, width);
  copy(part.block(0, 0, rows, cols), result.block(0, 0, rows, cols));
  return result.node();
}

// Whether the device finds eigenvalues and singular values. On a CPU, R's LAPACK is faster.
// [[Rcpp::export(rng = false)]]
bool cpp_has_solver() { return !context().is_cpu(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_symmetric_eigen(const NodePtr& x, Index n, bool vectors) {
  return list_of(symmetric_eigen(x, n, vectors));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_singular_values(const NodePtr& x, Index n, bool vectors) {
  return list_of(singular_values(x, n, vectors));
}

// `matrices` holds x, or x and y. `missing` is a position in Missing, from 0.
// [[Rcpp::export(rng = false)]]
SEXP cpp_covariance(SEXP matrices, Index rows, bool correlation, bool ranks, int missing) {
  const std::vector<NodePtr> nodes = nodes_of(elements_of(matrices));
  const Covariance found = covariance(nodes.at(0), nodes.size() > 1 ? nodes[1] : nullptr, rows,
                                      {correlation, ranks, static_cast<Missing>(missing)});
  if (found.constant_seen) warn("the standard deviation is zero");
  return Rcpp::List::create(Rcpp::Named("values") = array_or_null(found.values),
                            Rcpp::Named("observations") = static_cast<double>(found.observations));
}
