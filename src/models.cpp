// Exports: the numerical cores of lm() and glm().
#include "bridge/labels.h"
#include "gpufuse_types.h"
#include "linalg/least_squares.h"

using namespace gpufuse;

// NULL if a value is not finite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_least_squares(const NodePtr& x, const NodePtr& y, Index rows, double tolerance) {
  const auto fit = linalg::least_squares(x, y, rows, tolerance);
  if (!fit) return R_NilValue;
  const linalg::Qr& qr = fit->decomposition;
  const auto array = [](const NodePtr& node) { return Rcpp::RObject(make_array(node)); };
  std::vector<int> pivot;
  for (const Index col : qr.pivot) pivot.push_back(static_cast<int>(col + 1));
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("qr") = array(qr.qr), Named("coefficients") = fit->coefficients,
      Named("residuals") = array(fit->residuals), Named("effects") = array(fit->effects),
      Named("rank") = static_cast<int>(qr.rank), Named("pivot") = pivot, Named("qraux") = qr.qraux);
}

// [[Rcpp::init]]
void register_labels(DllInfo* dll) { register_labels_class(dll); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_blank_labels(Index length) { return padded_labels(Rcpp::CharacterVector(0), length); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_joined_labels(SEXP first, SEXP later) { return joined_labels(first, later); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_chosen_labels(SEXP labels, SEXP subscripts) { return chosen_labels(labels, subscripts); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_label_parts(SEXP x) {
  const std::optional<LabelParts> parts = parts_of_labels(x);
  if (!parts) return R_NilValue;
  return Rcpp::List::create(Rcpp::Named("strings") = parts->strings,
                            Rcpp::Named("codes") = Rcpp::RObject(make_array(parts->codes)));
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_string_addresses(SEXP x) { return string_addresses(x); }
