#include "algorithms/quantile.h"

#include "algorithms/sample_sort.h"
#include "algorithms/tile.h"
#include "graph/evaluate.h"

namespace gpufuse {

Selection select_quantiles(const NodePtr& x, Index rows, const std::vector<double>& probabilities) {
  for (const double p : probabilities) {
    if (!(p >= 0 && p <= 1)) throw Error("argument", "a probability is outside [0, 1].");
  }
  if (x->length == 0) throw Error("size", "there are no values to select from.");
  const Sorted sorted = sample_sort(x, {SortOutput::values, rows, false, true, probabilities});
  return {sorted.result, sorted.absent, sorted.any_missing};
}

NodePtr middle(const NodePtr& x, bool na_rm) {
  if (x->length == 0) return x;
  const Selection selected = select_quantiles(x, 0, {0.5});
  const Index present = x->length - (selected.any_missing ? fetch_index(selected.absent) : 0);
  const bool defined = present >= (na_rm ? 1 : x->length);
  return slice(selected.values, (present - 1) / 2, defined ? 2 - present % 2 : 0);
}

NodePtr median(const NodePtr& x, Index rows, bool na_rm) {
  rows = column_length(x, rows);
  const Type type = is_floating(x->type) ? x->type : Type::float64;
  const NodePtr half = constant(0.5, type);
  const Selection selected = select_quantiles(x, rows, {0.5});
  const NodePtr present = map("-", {index_constant(rows), selected.absent});
  const NodePtr defined = map(">=", {present, index_constant(na_rm ? 1 : rows)});
  const NodePtr start = map("*", {positions(x->length / rows), index_constant(rows)});
  const auto value_at = [&](Index less) {
    const NodePtr place =
        map("%/%", {map("-", {present, index_constant(less)}), index_constant(2)});
    const NodePtr where = map("ifelse", {defined, map("+", {start, place}), index_constant(-1)});
    return convert(gather(selected.values, where), type);
  };
  const NodePtr a = value_at(1);
  const NodePtr b = value_at(0);
  // Halving first would lose the last bit of tiny values, and adding first may overflow.
  const NodePtr sum = map("+", {a, b});
  NodePtr result = map("ifelse", {map("is.finite", {sum}), map("*", {sum, half}),
                                  map("+", {map("*", {a, half}), map("*", {b, half})})});
  // Frees the partly sorted copy.
  evaluate(result);
  return result;
}

}  // namespace gpufuse
