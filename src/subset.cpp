// Exports: subscripts and assignment. `subscripts` is a list, with the empty symbol for a gap.
#include <algorithm>
#include <climits>

#include "algorithms/assign.h"
#include "bridge/settings.h"
#include "bridge/subscript.h"
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

// An upper bound on the elements that one subscript names, if it is made of numbers.
double numbers_chosen(SEXP subscripts, SEXP dim) {
  double product = 1;
  for (R_xlen_t k = 0; k < Rf_xlength(subscripts); ++k) {
    SEXP subscript = VECTOR_ELT(subscripts, k);
    const bool whole = subscript == R_MissingArg && k < Rf_xlength(dim);
    product *= whole ? INTEGER_ELT(dim, k) : static_cast<double>(Rf_xlength(subscript));
  }
  return product;
}

bool has_labels(SEXP x) {
  return !Rf_isNull(Rf_getAttrib(x, R_NamesSymbol)) ||
         !Rf_isNull(Rf_getAttrib(x, R_DimNamesSymbol));
}

void set_extents(SEXP result, const std::vector<Subscript>& subscripts, bool drop) {
  std::vector<int> extents;
  for (const Subscript& subscript : subscripts) {
    if (subscript.length > INT_MAX) throw Error("size", "a dimension would be too long.");
    if (!drop || subscript.length != 1) extents.push_back(static_cast<int>(subscript.length));
  }
  if (extents.size() < 2) return;
  const Rcpp::Shield<SEXP> dim(Rcpp::wrap(extents));
  Rf_setAttrib(result, R_DimSymbol, dim);
}

// A single element comes back as a plain value.
SEXP subset(SEXP x, SEXP subscripts, bool drop) {
  const std::vector<Subscript> chosen = read_subscripts(x, subscripts);
  const NodePtr node = extract(node_of(x, false, Numbers::any), chosen);
  if (node->length == 1 && (drop || chosen.size() == 1)) return download_vector(node);
  const Rcpp::Shield<SEXP> result(make_altrep(node));
  if (chosen.size() > 1) set_extents(result, chosen, drop);
  set_class(result, node->type);
  return result;
}

void check_replacement(const std::vector<Subscript>& chosen, Index values) {
  const Index length = chosen_length(chosen);
  if (length == 0) return;
  if (values == 0) throw Error("shape", "replacement has length zero.");
  if (values == 1) return;
  if (length % values != 0) {
    const std::string fault = "number of items to replace is not a multiple of replacement length";
    if (chosen.size() > 1) {
      throw Error("shape", text(fault, ".\nThere are ", values, " values for ", length, " items."));
    }
    warn(fault);
  }
  for (const Subscript& subscript : chosen) {
    if (subscript.has_missing()) {
      throw Error("subscript", "NAs are not allowed in subscripted assignments.");
    }
  }
}

NodePtr replace(SEXP x, SEXP subscripts, SEXP value) {
  const std::vector<NodePtr> nodes = nodes_of({x, value}, Numbers::any);
  SEXP first = VECTOR_ELT(subscripts, 0);
  const bool by_mask = Rf_length(subscripts) == 1 && TYPEOF(first) == LGLSXP &&
                       XLENGTH(first) > 0 && XLENGTH(first) <= XLENGTH(x);
  if (by_mask && XLENGTH(value) == 1) return assign_where(nodes[0], node_of(first), nodes[1]);
  const std::vector<Subscript> chosen = read_subscripts(x, subscripts);
  check_replacement(chosen, nodes[1]->length);
  return assign(nodes[0], chosen, nodes[1]);
}

// A vector that grew keeps neither shape nor names.
SEXP with_attributes_of(SEXP x, const NodePtr& node) {
  const Rcpp::Shield<SEXP> result(make_altrep(node));
  if (node->length == XLENGTH(x)) {
    SHALLOW_DUPLICATE_ATTRIB(result, x);
  } else {
    Rf_copyMostAttrib(x, result);
  }
  set_class(result, node->type);
  return result;
}

}  // namespace

// How to serve a call, in one step because loops make many: "host" where base R is faster, "device"
// where cpp_subset() or cpp_replace() does all of it, and otherwise "route". `value` is NULL for
// `[`.
// [[Rcpp::export(rng = false)]]
const char* cpp_subscript_plan(SEXP x, SEXP subscripts, SEXP value) {
  const bool reads = Rf_isNull(value);
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  double work = std::max(numbers_chosen(subscripts, dim), static_cast<double>(Rf_xlength(value)));
  bool plain =
      obstacle(x, Numbers::any) == nullptr && (reads || obstacle(value, Numbers::any) == nullptr);
  for (SEXP subscript : elements_of(subscripts)) plain = plain && is_plain_subscript(subscript);

  // A few elements of an array that the host can read are not worth its upload, or a wait.
  const bool picks = reads && !is_only_on_device(x) && work < min_length() &&
                     (Rf_xlength(subscripts) > 1 || TYPEOF(VECTOR_ELT(subscripts, 0)) != LGLSXP);
  work = std::max(work, static_cast<double>(Rf_xlength(x)));
  if (work < min_length()) return "host";
  if (chosen_device() < 0) return "route";
  if (picks) return "host";
  const bool simple = plain && Rf_length(dim) != 1 && !has_labels(x) && context().info().fp64;
  return simple ? "device" : "route";
}

// The values and dim of x[...]. `drop` removes extents of 1.
// [[Rcpp::export(rng = false)]]
SEXP cpp_subset(SEXP x, SEXP subscripts, bool drop) { return subset(x, subscripts, drop); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_replace(SEXP x, SEXP subscripts, SEXP value) {
  return with_attributes_of(x, replace(x, subscripts, value));
}
