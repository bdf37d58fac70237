// Exports: complex numbers.
#include <cstring>

#include "bridge/attributes.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// An operator on one or two operands, none of them empty.
// [[Rcpp::export(rng = false)]]
SEXP complex_operator(const char* name, SEXP operands) {
  const std::vector<SEXP> values = elements_of(operands);
  const bool arithmetic = std::strchr("+-*/^%", name[0]) != nullptr;
  const OperatorShape shape(values[0], values.size() == 1 ? nullptr : values[1], arithmetic);
  const NodePtr node = map(name, nodes_of(values, Numbers::any));
  const Rcpp::Shield<SEXP> result(make_altrep(node));
  shape.apply(result);
  set_class(result, node->type);
  return result;
}
