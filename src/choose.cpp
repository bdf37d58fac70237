// Exports: ifelse(), pmin() and pmax(), whose recycling differs from the operators'.
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

NodePtr fitted(const NodePtr& x, Index length) { return x->length == 1 ? x : recycle(x, length); }

}  // namespace

// [[Rcpp::export(rng = false)]]
NodePtr cpp_choose(const NodePtr& test, SEXP branches) {
  const std::vector<NodePtr> nodes = nodes_of(elements_of(branches), Numbers::any);
  return map("ifelse",
             {test, fitted(nodes.at(0), test->length), fitted(nodes.at(1), test->length)});
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_fold(const std::string& name, SEXP operands, Index length, bool na_rm) {
  NodePtr result;
  for (const NodePtr& node : nodes_of(elements_of(operands))) {
    const NodePtr next = fitted(node, length);
    result = result ? map(name, {result, next, literal(na_rm ? 1 : 0)}) : next;
  }
  return result;
}
