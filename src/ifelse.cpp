// Exports: ifelse(), pmin() and pmax(), whose recycling differs from the operators'.
#include <algorithm>
#include <cmath>

#include "gpufuse_types.h"
#include "schedule/evaluate.h"

using namespace gpufuse;

namespace {

NodePtr fitted(const NodePtr& x, Index length) { return x->length == 1 ? x : recycle(x, length); }

// Sums, products, comparisons and the like give no NA for finite operands, short of overflow.
constexpr int kHarmlessCost = 2;

// Whether this element is known without a kernel not to be missing. Gives up after `steps` nodes.
bool is_present(const NodePtr& x, Index at, int& steps) {
  if (--steps < 0) return false;
  if (x->length == 1) at = 0;
  switch (x->kind) {
    case Kind::constant:
    case Kind::literal:
      return std::isfinite(x->value);
    case Kind::position:
      return true;
    case Kind::stored: {
      if (is_complex(x->type) || x->type == Type::index) return false;
      if (!is_floating(x->type)) {
        int value = 0;
        fetch(slice(x, at, 1), {&value, x->type, 1});
        return value != kNaInteger;
      }
      double value = 0;
      fetch(slice(x, at, 1), {&value, Type::float64, 1});
      return std::isfinite(value);
    }
    case Kind::view: {
      Index from = x->view.offset;
      for (const Axis& axis : x->view.axes) {
        from += at % axis.extent * axis.stride;
        at /= axis.extent;
      }
      return is_present(x->inputs[0], from, steps);
    }
    case Kind::map:
      return x->operation->name.rfind("is.", 0) == 0 ||
             (x->operation->cost <= kHarmlessCost &&
              std::all_of(x->inputs.begin(), x->inputs.end(),
                          [&](const NodePtr& input) { return is_present(input, at, steps); }));
    default:
      return false;
  }
}

}  // namespace

// TRUE if the first element of a test is surely not NA.
// [[Rcpp::export(rng = false)]]
bool cpp_starts_present(const NodePtr& test) {
  int steps = 16;
  return is_present(test, 0, steps);
}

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
