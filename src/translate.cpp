// Exports: R functions compiled for the device.
#include "bridge/object.h"
#include "bridge/settings.h"
#include "gpufuse_types.h"
#include "translate/each.h"

using namespace gpufuse;

namespace {

SEXP strings_of(const std::vector<std::string>& strings) {
  const Rcpp::Shield<SEXP> result(Rf_allocVector(STRSXP, strings.size()));
  for (std::size_t i = 0; i < strings.size(); ++i) {
    SET_STRING_ELT(result, i, Rf_mkCharCE(strings[i].c_str(), CE_UTF8));
  }
  return result;
}

// list(values, names, names_unknown), or list(reason, item) if the device cannot make the calls.
// `item` counts from 1, and is NULL unless one call gave up while it ran.
SEXP outcome(SEXP f, const std::vector<translate::InputArray>& arrays, Index count, SEXP arguments,
             bool as_float) {
  static const char* fields[] = {"values", "names", "names_unknown", "reason", "item", ""};
  const Rcpp::Shield<SEXP> result(Rf_mkNamed(VECSXP, fields));
  try {
    const translate::Results results = translate::call_each_any_size(
        object_of(f), arrays, count, extras_of(arguments), max_steps());
    const bool narrows = as_float && results.values->type == Type::float64;
    SET_VECTOR_ELT(result, 0,
                   make_array(narrows ? convert(results.values, Type::float32) : results.values));
    if (results.names.known) SET_VECTOR_ELT(result, 1, strings_of(*results.names.known));
    SET_VECTOR_ELT(result, 2, Rf_ScalarLogical(static_cast<int>(results.names.unknown)));
  } catch (const Declined& declined) {
    SET_VECTOR_ELT(result, 3, Rf_mkString(declined.what()));
    if (const auto* gave_up = dynamic_cast<const translate::GaveUp*>(&declined)) {
      SET_VECTOR_ELT(result, 4, Rf_ScalarReal(static_cast<double>(gave_up->item + 1)));
    }
  }
  return result;
}

}  // namespace

// Calls f on the elements of `vectors`, recycled to `count`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_map_function(SEXP f, SEXP vectors, double count, SEXP arguments) {
  const std::vector<SEXP> operands = elements_of(vectors);
  const translate::Labels names = labels_of(Rf_getAttrib(vectors, R_NamesSymbol), XLENGTH(vectors));
  std::vector<translate::InputArray> arrays;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const NodePtr node = node_of(operands[i]);
    const bool repeats = node->length == 1;
    arrays.push_back({{names.known ? (*names.known)[i] : "", node->type, 1, {}, {}},
                      repeats ? node : recycle(node, static_cast<Index>(count)),
                      repeats ? 0 : 1,
                      0});
  }
  return outcome(f, arrays, static_cast<Index>(count), arguments, prefers_float(operands));
}

// Calls f on `count` slices of x, which are its rows or its columns.
// [[Rcpp::export(rng = false)]]
SEXP cpp_apply_function(SEXP f, NodePtr x, double count, bool by_row, SEXP names,
                        const std::vector<int>& dim, SEXP arguments) {
  const auto items = static_cast<Index>(count);
  const Index size = x->length / items;
  const translate::Input input{"", x->type, size, {dim.begin(), dim.end()}, labels_of(names, size)};
  return outcome(f, {{input, x, by_row ? 1 : size, by_row ? items : 1}}, items, arguments,
                 x->type == Type::float32);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_builtin_names() { return strings_of(translate::builtin_names()); }

// For tests: a work-group makes each call wherever it can, as it does on a GPU for long data.
// [[Rcpp::export(rng = false)]]
SEXP cpp_force_teams(bool always) {
  translate::force_teams(always);
  return R_NilValue;
}

// For fuzzing: the device code for f of `length` doubles, which is not compiled.
// [[Rcpp::export(rng = false)]]
std::string cpp_translate_function(SEXP f, int length) {
  return translate::Translation(object_of(f), {{"", Type::float64, length, {}, {}}}, {})
      .compiled()
      .source;
}
