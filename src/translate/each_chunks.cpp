// Calling a translated function over arrays that go through the device in chunks.
#include <algorithm>

#include "algorithms/subscript/assign.h"
#include "schedule/chunks.h"
#include "schedule/evaluate.h"
#include "translate/each.h"

namespace gpufuse::translate {
namespace {

// The inputs of `calls` calls from `first` on, out of `count`.
InputArray chunk_of(Window& window, InputArray whole, Index count, Index first, Index calls) {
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

Results call_each_any_size(const ObjectPtr& function, const std::vector<InputArray>& arrays,
                           Index count, const std::vector<Extra>& extras, int most_steps) {
  const auto at_once = [&] { return call_each(function, arrays, count, extras, most_steps); };
  std::vector<NodePtr> roots;
  roots.reserve(arrays.size());
  for (const InputArray& each : arrays) roots.push_back(each.values);

  const auto in_chunks = [&] {
    const Index size = arrays[0].input.length;
    // Each input is stored, and the result is taken to be no longer than an input.
    const Index most = chunk_length(roots, (roots.size() + 1) * sizeof(double), count * size);
    const Index share = even_share(count, most / size);
    Results all{};
    std::vector<NodePtr> pieces;
    for (Index first = 0; first < count; first += share) {
      const Index calls = std::min(share, count - first);
      Window window;
      std::vector<InputArray> parts;
      parts.reserve(arrays.size());
      for (const InputArray& each : arrays) {
        parts.push_back(chunk_of(window, each, count, first, calls));
      }
      Results part{};
      try {
        part = call_each(function, parts, calls, extras, most_steps);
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
  if (count == 0) return at_once();
  return whole_or_chunked(roots, count * sizeof(double), at_once, in_chunks);
}

}  // namespace gpufuse::translate
