#include "translate/each_chunks.h"

#include <algorithm>

#include "algorithms/subscript/assign.h"
#include "schedule/chunks.h"
#include "schedule/evaluate.h"

namespace gpufuse::translate {
namespace {

// The inputs of `calls` calls from `first` on, out of `count`.
Slices stretch_of(Window& window, Slices whole, Index count, Index first, Index calls) {
  const Index size = whole.input.length;
  if (whole.item_step == 0) {
    whole.values = window.of(whole.values, 1, {0, 0, 1, 1});
  } else if (whole.item_step == size) {
    whole.values = window.of(whole.values, size, {0, first, size, calls});
  } else {
    whole.values = window.of(whole.values, count, {first, 0, calls, size});
    whole.element_step = calls;
  }
  return whole;
}

}  // namespace

Results call_each_any_size(const ObjectPtr& function, const std::vector<Slices>& slices,
                           Index count, const std::vector<Extra>& extras, int most_steps) {
  const auto call = [&](const std::vector<Slices>& inputs, Index calls) {
    return call_each(function, inputs, calls, extras, false, most_steps);
  };
  std::vector<NodePtr> roots;
  roots.reserve(slices.size());
  for (const Slices& each : slices) roots.push_back(each.values);

  const auto in_chunks = [&] {
    const Index size = slices[0].input.length;
    // Each input is stored, and the result is taken to be no longer than an input.
    const Index most = chunk_length(roots, (roots.size() + 1) * sizeof(double), count * size);
    const Index share = even_share(count, most / size);
    Results all{};
    std::vector<NodePtr> pieces;
    for (Index first = 0; first < count; first += share) {
      const Index calls = std::min(share, count - first);
      Window window;
      std::vector<Slices> parts;
      parts.reserve(slices.size());
      for (const Slices& each : slices) {
        parts.push_back(stretch_of(window, each, count, first, calls));
      }
      Results part{};
      try {
        part = call(parts, calls);
      } catch (GaveUp& gave_up) {
        gave_up.item += first;
        throw;
      }
      if (first > 0 && part.width != all.width) {
        throw Declined("the function's results differ in length");
      }
      evaluate(part.values);
      pieces.push_back(part.values);
      all = part;
    }
    all.values = concatenate(pieces);
    return all;
  };
  if (count == 0) return call(slices, count);
  return whole_or_chunked(
      roots, count * sizeof(double), [&] { return call(slices, count); }, in_chunks);
}

}  // namespace gpufuse::translate
