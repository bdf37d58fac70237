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

void append_results(Results& all, Results part, Index first) {
  for (auto& [item, reason] : part.failed) all.failed.emplace_back(first + item, std::move(reason));
  for (const Index item : part.warned) all.warned.insert(first + item);
  evaluate(part.rows[0].values);
  all.rows.push_back(part.rows[0]);
  if (!part.is_packed && part.rows[0].width != all.rows[0].width) throw Ragged();
  all.result = std::move(part.result);
  all.is_packed = part.is_packed;
  all.dim = std::move(part.dim);
}

Results in_chunks(const Calls& whole, Index most_calls) {
  const Index share = even_share(whole.count, most_calls);
  Results all;
  for (Index first = 0; first < whole.count; first += share) {
    Calls part = whole;
    part.count = std::min(share, whole.count - first);
    part.stream.first_call += first;
    Window window;
    for (InputArray& each : part.arrays)
      each = chunk_of(window, each, whole.count, first, part.count);
    try {
      append_results(all, call_each(part), first);
    } catch (GaveUp& gave_up) {
      gave_up.item += first;
      throw;
    }
  }
  if (all.is_packed) return all;
  std::vector<NodePtr> pieces;
  pieces.reserve(all.rows.size());
  for (const Rows& rows : all.rows) pieces.push_back(rows.values);
  all.rows = {{concatenate(pieces), whole.count, all.rows[0].width}};
  return all;
}

// With no inputs only the results need room, and their length may be known only after a launch.
Results without_inputs(const Calls& calls) {
  for (Index most = calls.count;; most = divide_up(most, Index{4})) {
    try {
      const HandleScope scope;
      return most == calls.count ? call_each(calls) : in_chunks(calls, most);
    } catch (const OutOfMemory&) {
      if (most == 1) throw;
    }
  }
}

Results whole_or_in_chunks(const Calls& calls) {
  if (calls.count == 0) return call_each(calls);
  if (calls.arrays.empty()) return without_inputs(calls);
  std::vector<NodePtr> roots;
  roots.reserve(calls.arrays.size());
  for (const InputArray& each : calls.arrays) roots.push_back(each.values);
  const auto chunked = [&] {
    const Index size = calls.arrays[0].input.length;
    // Each input is stored, and the result is taken to be no longer than an input.
    const Index most = chunk_length(roots, (roots.size() + 1) * sizeof(double), calls.count * size);
    return in_chunks(calls, most / size);
  };
  return whole_or_chunked(
      roots, calls.count * sizeof(double), [&] { return call_each(calls); }, chunked);
}

}  // namespace

Results call_each_any_size(Calls calls) {
  try {
    return whole_or_in_chunks(calls);
  } catch (const Ragged&) {
    calls.packing = Packing::always;
    return whole_or_in_chunks(calls);
  }
}

}  // namespace gpufuse::translate
