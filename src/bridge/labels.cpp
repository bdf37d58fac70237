// data1 is a list of some strings, the positions to take from them, the length, and more strings.
// With no positions, the first strings are followed by those, or by empty ones if there are none.
// data2 is the whole vector, or NULL.
#include "bridge/labels.h"

#include <R_ext/Altrep.h>

#include "bridge/altrep.h"
#include "bridge/scope/forks.h"
#include "bridge/subscript.h"
#include "bridge/uploads.h"
#include "memory/context.h"
#include "schedule/stream.h"

namespace gpufuse {
namespace {

R_altrep_class_t labels_class;

SEXP strings_of(SEXP x) { return VECTOR_ELT(R_altrep_data1(x), 0); }
SEXP positions_of(SEXP x) { return VECTOR_ELT(R_altrep_data1(x), 1); }
SEXP later_strings_of(SEXP x) { return VECTOR_ELT(R_altrep_data1(x), 3); }
bool is_written_out(SEXP x) { return !Rf_isNull(R_altrep_data2(x)); }
bool is_unwritten(SEXP x) {
  return ALTREP(x) && R_altrep_inherits(x, labels_class) != FALSE && !is_written_out(x);
}

R_xlen_t length_method(SEXP x) {
  return static_cast<R_xlen_t>(REAL_ELT(VECTOR_ELT(R_altrep_data1(x), 2), 0));
}

SEXP element_method(SEXP x, R_xlen_t i) {
  if (is_written_out(x)) return STRING_ELT(R_altrep_data2(x), i);
  SEXP strings = strings_of(x);
  if (Rf_isNull(positions_of(x))) {
    if (i < XLENGTH(strings)) return STRING_ELT(strings, i);
    SEXP later = later_strings_of(x);
    return Rf_isNull(later) ? R_BlankString : STRING_ELT(later, i - XLENGTH(strings));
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

SEXP make_labels(SEXP strings, SEXP positions, Index length, SEXP later = R_NilValue) {
  SEXP parts = PROTECT(Rf_allocVector(VECSXP, 4));
  SET_VECTOR_ELT(parts, 3, later);
  SET_VECTOR_ELT(parts, 0, strings);
  SET_VECTOR_ELT(parts, 1, positions);
  SET_VECTOR_ELT(parts, 2, Rf_ScalarReal(static_cast<double>(length)));
  SEXP labels = R_new_altrep(labels_class, parts, R_NilValue);
  UNPROTECT(1);
  return labels;
}

}  // namespace

void register_labels_class(DllInfo* dll) {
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

SEXP padded_labels(SEXP first, R_xlen_t blanks) {
  return make_labels(first, R_NilValue, XLENGTH(first) + blanks);
}

SEXP joined_labels(SEXP first, SEXP later) {
  return make_labels(first, R_NilValue, XLENGTH(first) + XLENGTH(later), later);
}

SEXP join_padding(SEXP values) {
  if (Rf_length(values) != 2) return nullptr;
  const auto is_bare = [](SEXP cell) {
    return TYPEOF(CAR(cell)) == STRSXP && Rf_isNull(TAG(cell)) && Rf_isObject(CAR(cell)) == FALSE &&
           Rf_isNull(Rf_getAttrib(CAR(cell), R_NamesSymbol));
  };
  SEXP last = CADR(values);
  const bool is_padding = is_unwritten(last) && Rf_isNull(positions_of(last)) &&
                          XLENGTH(strings_of(last)) == 0 && Rf_isNull(later_strings_of(last));
  if (!is_padding || !is_bare(values) || !is_bare(CDR(values))) return nullptr;
  return padded_labels(CAR(values), XLENGTH(last));
}

SEXP chosen_labels(SEXP labels, SEXP subscripts) {
  const Subscript chosen = read_subscripts(labels, subscripts).at(0);
  const bool in_order = chosen.is_strided() && chosen.first == 0 && chosen.step == 1;
  if (in_order && chosen.length == XLENGTH(labels)) return labels;
  const NodePtr within = map("pmin", {chosen.node(), index_constant(XLENGTH(labels))});
  const Rcpp::Shield<SEXP> places(make_altrep(convert(within, Type::integer)));
  scope::leave_waiting(places);
  return make_labels(labels, places, chosen.length);
}

std::optional<LabelParts> parts_of_labels(SEXP x) {
  x = wrapped_by(x);
  if (!is_unwritten(x) || Rf_isNull(positions_of(x))) return std::nullopt;
  const NodePtr places = node_slot(positions_of(x));
  const NodePtr all = positions(XLENGTH(strings_of(x)));
  const NodePtr codes = convert(map("+", {all, index_constant(1)}), Type::integer);
  return LabelParts{strings_of(x), gather(codes, convert(places, Type::index))};
}

NodePtr string_addresses(SEXP x) {
  if (sizeof(SEXP) != sizeof(Index) || !context().info().fp64) {
    throw Declined("the device's numbers cannot hold an address");
  }
  const void* strings = nullptr;
  unwinding([&] {
    strings = STRING_PTR_RO(x);
    return R_NilValue;
  });
  return copy_to_device({const_cast<void*>(strings), Type::index, XLENGTH(x)}, Type::index);
}

}  // namespace gpufuse
