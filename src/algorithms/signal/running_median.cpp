#include "algorithms/signal/running_median.h"

#include <algorithm>
#include <climits>

#include "algorithms/scan/scan.h"
#include "algorithms/sort/sort.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// Longer segments overlap less, and take more levels.
constexpr Index kWindowsInSegment = 6;
constexpr int kLeastBits = 8;
constexpr Index kWordBits = 32;

}  // namespace

NodePtr running_median(const NodePtr& x, Index width, bool keeps_ends) {
  const Index n = x->length;
  const int bits = std::max(bits_to_cover(std::min(kWindowsInSegment * width, n)), kLeastBits);
  const Index segment = Index{1} << bits;
  const Index advance = segment - width + 1;
  const Index length = divide_up(n - width + 1, advance) * segment;
  if (length > INT_MAX) throw Declined("the series is too long");
  const Index words = length / kWordBits;

  const BufferPtr values = evaluate(convert(x, Type::float64));
  const BufferPtr segments = allocate(Type::float64, length);
  Program& kernels = program(include("signal/running-median.cl"));
  launch(kernels, "cut_segments", grid_over(length), values, n, bits, advance, length, segments);
  const BufferPtr ascending =
      evaluate(order({SortKey{stored(segments, Type::float64, length)}}, segment));
  BufferPtr ranks = allocate(Type::integer, length);
  launch(kernels, "invert_order", grid_over(length), ascending, bits, length, ranks);

  BufferPtr next = allocate(Type::integer, length);
  const BufferPtr levels = allocate(Type::index, bits * (words + 1));
  const BufferPtr marks = allocate(Type::integer, words + 1);
  const BufferPtr counts = allocate(Type::integer, words + 1);
  for (int bit = bits - 1; bit >= 0; --bit) {
    launch(kernels, "mark_ones", grid_over(words + 1), ranks, bit, words, marks, counts);
    const BufferPtr totals = evaluate(scan(Scan::sum, stored(counts, Type::integer, words + 1)));
    launch(kernels, "split_level", grid_over(length + 1), ranks, bit, words, marks, totals, levels,
           next);
    ranks.swap(next);
  }

  const BufferPtr out = allocate(Type::float64, n);
  launch(kernels, "find_medians", grid_over(n), values, n, static_cast<std::uint32_t>(width),
         static_cast<int>(keeps_ends), bits, advance, words, levels, ascending, segments, out);
  return stored(out, Type::float64, n);
}

}  // namespace gpufuse
