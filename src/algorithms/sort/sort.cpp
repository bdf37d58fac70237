#include "algorithms/sort/sort.h"

#include "algorithms/host_values.h"
#include "algorithms/scan/select.h"
#include "algorithms/sort/sample_sort.h"

namespace gpufuse {
namespace {

NodePtr is_zero(const NodePtr& x) { return map("==", {x, constant(0, x->type)}); }
NodePtr is_missing(const NodePtr& x) { return map("is.na", {x}); }

// Values that tie but differ in their bits are put back in the order of the input.
void restore_ties(const NodePtr& x, const NodePtr& sorted, NodePtr (*test)(const NodePtr&)) {
  scatter(gather(x, select(test(x))), select(test(sorted)), sorted->buffer);
}

Sorted sort_values(const NodePtr& x, Index rows, bool decreasing) {
  Sorted sorted = sample_sort(x, {SortOutput::values, rows, decreasing, true, {}});
  if (sorted.any_negative_zero) restore_ties(x, sorted.result, is_zero);
  return sorted;
}

}  // namespace

NodePtr sort(const NodePtr& x, Index rows, bool decreasing) {
  if (x->length == 0) return x;
  const Sorted sorted = sort_values(x, rows, decreasing);
  if (sorted.any_missing && is_floating(x->type)) restore_ties(x, sorted.result, is_missing);
  return sorted.result;
}

NodePtr sort_present(const NodePtr& x, bool decreasing) {
  if (x->length == 0) return x;
  const Sorted sorted = sort_values(x, 0, decreasing);
  return slice(sorted.result, 0, x->length - (sorted.any_missing ? fetch_index(sorted.absent) : 0));
}

NodePtr order(const std::vector<SortKey>& keys, Index rows) {
  if (keys.empty() || keys[0].values->length == 0) return constant(0, Type::index, 0);
  // Each pass is stable, so it keeps the order of the later keys among its ties.
  NodePtr places;
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    const NodePtr values = places ? gather(key->values, places) : key->values;
    const NodePtr pass =
        sample_sort(values, {SortOutput::positions, rows, key->decreasing, key->na_last, {}})
            .result;
    places = places ? gather(places, pass) : pass;
    evaluate(places);
  }
  return convert(places, Type::index);
}

}  // namespace gpufuse
