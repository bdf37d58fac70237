// Exports: long vectors of names that are written out only if something asks for them all. A model
// names every row of its vectors, and making ten million names would take longer than the fit.
//
// data1 is a list of some strings, the positions to take from them, and the length. With no
// positions, the strings are followed by empty ones. data2 is the whole vector, or NULL.
#include "bridge/subscript.h"
#include "gpufuse_types.h"

// This needs R's other headers first.
#include <R_ext/Altrep.h>

using namespace gpufuse;

namespace {

R_altrep_class_t labels_class;

SEXP strings_of(SEXP x) { return VECTOR_ELT(R_altrep_data1(x), 0); }
SEXP positions_of(SEXP x) { return VECTOR_ELT(R_altrep_data1(x), 1); }
bool is_written_out(SEXP x) { return !Rf_isNull(R_altrep_data2(x)); }

R_xlen_t length_method(SEXP x) {
  return static_cast<R_xlen_t>(REAL_ELT(VECTOR_ELT(R_altrep_data1(x), 2), 0));
}

SEXP element_method(SEXP x, R_xlen_t i) {
  if (is_written_out(x)) return STRING_ELT(R_altrep_data2(x), i);
  SEXP strings = strings_of(x);
  if (Rf_isNull(positions_of(x))) {
    return i < XLENGTH(strings) ? STRING_ELT(strings, i) : R_BlankString;
  }
  const int at = INTEGER_ELT(positions_of(x), i);
  return at >= 0 && at < XLENGTH(strings) ? STRING_ELT(strings, at) : NA_STRING;
}

SEXP written_out(SEXP x) {
  if (!is_written_out(x)) {
    SEXP all = PROTECT(Rf_allocVector(STRSXP, length_method(PROTECT(x))));
    for (R_xlen_t i = 0; i < XLENGTH(all); ++i) SET_STRING_ELT(all, i, element_method(x, i));
    R_set_altrep_data2(x, all);
    UNPROTECT(2);
  }
  return R_altrep_data2(x);
}

void set_element_method(SEXP x, R_xlen_t i, SEXP value) {
  PROTECT(value);
  SET_STRING_ELT(written_out(x), i, value);
  UNPROTECT(1);
}

void* dataptr_method(SEXP x, Rboolean /*writable*/) {
  return const_cast<SEXP*>(STRING_PTR_RO(written_out(x)));
}

const void* dataptr_or_null_method(SEXP x) {
  return is_written_out(x) ? dataptr_method(x, FALSE) : nullptr;
}

SEXP duplicate_method(SEXP x, Rboolean /*deep*/) {
  return is_written_out(x) ? nullptr : R_new_altrep(labels_class, R_altrep_data1(x), R_NilValue);
}

SEXP make_labels(SEXP strings, SEXP positions, Index length) {
  const Rcpp::List parts = Rcpp::List::create(strings, positions, static_cast<double>(length));
  return R_new_altrep(labels_class, parts, R_NilValue);
}

}  // namespace

// [[Rcpp::init]]
void register_labels(DllInfo* dll) {
  if (R_SEXP(labels_class) == nullptr) {
    labels_class = R_make_altstring_class("labels", "gpufuse", dll);
  }
  R_set_altrep_Length_method(labels_class, length_method);
  R_set_altrep_Duplicate_method(labels_class, duplicate_method);
  R_set_altvec_Dataptr_method(labels_class, dataptr_method);
  R_set_altvec_Dataptr_or_null_method(labels_class, dataptr_or_null_method);
  R_set_altstring_Elt_method(labels_class, element_method);
  R_set_altstring_Set_elt_method(labels_class, set_element_method);
}

// c(first, rep("", blanks)).
// [[Rcpp::export(rng = false)]]
SEXP cpp_padded_labels(const Rcpp::CharacterVector& first, Index blanks) {
  return make_labels(first, R_NilValue, first.size() + blanks);
}

// Whether x is a result of that with only empty strings.
// [[Rcpp::export(rng = false)]]
bool cpp_is_padding(SEXP x) {
  return ALTREP(x) && R_altrep_inherits(x, labels_class) != FALSE && !is_written_out(x) &&
         XLENGTH(strings_of(x)) == 0 && Rf_isNull(positions_of(x));
}

// labels[subscript], for a list of one subscript and fewer than 2^31 labels. The positions wait on
// the device.
// [[Rcpp::export(rng = false)]]
SEXP cpp_chosen_labels(SEXP labels, SEXP subscripts) {
  const Subscript chosen = read_subscripts(labels, subscripts).at(0);
  const bool in_order = chosen.is_strided() && chosen.first == 0 && chosen.step == 1;
  if (in_order && chosen.length == XLENGTH(labels)) return labels;
  const NodePtr within = map("pmin", {chosen.node(), index_constant(XLENGTH(labels))});
  return make_labels(labels, Rcpp::Shield<SEXP>(make_altrep(convert(within, Type::integer))),
                     chosen.length);
}
