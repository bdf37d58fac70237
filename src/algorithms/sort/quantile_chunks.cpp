// Splitters from a sample cut the values into classes. One pass counts the classes, and a second
// keeps those that hold a wanted rank (Floyd and Rivest 1975, Communications of the ACM 18).
#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <random>

#include "algorithms/any_size.h"
#include "algorithms/groups/bins.h"
#include "algorithms/host_values.h"
#include "algorithms/scan/select.h"
#include "algorithms/sort/quantile.h"
#include "schedule/chunks.h"

namespace gpufuse {
namespace {

constexpr Index kSample = 2000;
// This many values are sorted on the host.
constexpr Index kFew = Index{1} << 14;
// A class, its position if it is kept, and the value.
constexpr std::size_t kBytesPerValue = 24;

// Any type's values fit in doubles.
std::vector<double> present_values(const NodePtr& x) {
  std::vector<double> values;
  if (is_floating(x->type)) {
    values = to_host(x);
  } else {
    for (const int v : to_host<int>(x)) values.push_back(v == kNaInteger ? na_real() : v);
  }
  values.erase(std::remove_if(values.begin(), values.end(), [](double v) { return std::isnan(v); }),
               values.end());
  std::sort(values.begin(), values.end());
  return values;
}

NodePtr node_with(const std::vector<double>& values, Type type) {
  if (is_floating(type)) return to_device(values, type);
  return to_device(std::vector<int>(values.begin(), values.end()), type);
}

// Counted from 0, class 2i + 1 is splitter i, and the even ones are the gaps around those.
class Classes {
 public:
  explicit Classes(const NodePtr& x) {
    std::mt19937_64 random;  // NOLINT: the result does not depend on the sample
    std::vector<Index> places(kSample);
    for (Index& place : places) place = static_cast<Index>(random() % x->length);
    splitters_ = present_values(gather(x, to_device(places, Type::index)));
    splitters_.erase(std::unique(splitters_.begin(), splitters_.end()), splitters_.end());
    if (splitters_.empty()) splitters_.push_back(0);
    table_ = node_with(splitters_, x->type);
  }

  int count() const { return 2 * static_cast<int>(splitters_.size()) + 1; }
  double splitter(Index odd_class) const { return splitters_[odd_class / 2]; }

  // Counted from 1, and NA for a missing value.
  NodePtr of(const NodePtr& values) const {
    const NodePtr up_to = find_intervals(values, table_, {false, false, false});
    const NodePtr below = find_intervals(values, table_, {false, false, true});
    return map("+", {map("+", {up_to, below}), constant(1, Type::integer)});
  }

 private:
  std::vector<double> splitters_;
  NodePtr table_;
};

// `choose` gets the number of values that are present, and returns ranks among them, from 0 and in
// ascending order.
using Chooser = std::function<std::vector<Index>(Index present)>;

std::vector<double> order_statistics(const NodePtr& x, const Chooser& choose) {
  std::vector<double> found;
  if (x->length <= kFew) {
    const std::vector<double> sorted = present_values(x);
    for (const Index rank : choose(static_cast<Index>(sorted.size())))
      found.push_back(sorted[rank]);
    return found;
  }
  const Classes classes(x);
  std::vector<Index> sizes(classes.count());
  for_each_chunk({x}, kBytesPerValue, [&](const std::vector<NodePtr>& part, Index /*first*/) {
    const std::vector<int> counts = to_host<int>(tabulate(classes.of(part[0]), classes.count()));
    std::transform(counts.begin(), counts.end(), sizes.begin(), sizes.begin(), std::plus<Index>());
  });

  std::vector<int> kept(sizes.size() + 1);
  std::vector<Index> inner_ranks;
  Index at = 0;
  Index passed = 0;
  Index dropped = 0;
  for (const Index rank : choose(std::accumulate(sizes.begin(), sizes.end(), Index{0}))) {
    for (; passed + sizes[at] <= rank; passed += sizes[at++]) {
      if (kept[at + 1] == 0) dropped += sizes[at];
    }
    found.push_back(at % 2 == 1 ? classes.splitter(at) : na_real());
    if (at % 2 == 1) continue;
    kept[at + 1] = 1;
    inner_ranks.push_back(rank - dropped);
  }
  if (inner_ranks.empty()) return found;

  // This is shorter than x, which has a splitter or a missing value.
  const NodePtr wanted = to_device(kept, Type::logical);
  const NodePtr rest = join_chunks(x, kBytesPerValue, [&](const NodePtr& part, Index /*first*/) {
    return gather(part, select(gather(wanted, classes.of(part))));
  });
  const std::vector<double> inner = order_statistics(rest, [&](Index) { return inner_ranks; });
  auto next = inner.begin();
  for (double& value : found) {
    if (std::isnan(value)) value = *next++;
  }
  return found;
}

// Writes the column's values around each quantile to their places in `out`. Returns how many of
// its values are missing.
int select_in_column(const NodePtr& column, const std::vector<double>& probabilities,
                     const BufferPtr& out, Index first) {
  std::vector<Index> ranks;
  Index absent = 0;
  const std::vector<double> values = order_statistics(column, [&](Index present) {
    absent = column->length - present;
    for (const double p : probabilities) {
      const auto near = static_cast<Index>(p * static_cast<double>(present));
      for (Index rank = std::max<Index>(near - 3, 0); rank < std::min(near + 4, present); ++rank) {
        ranks.push_back(rank);
      }
    }
    std::sort(ranks.begin(), ranks.end());
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
    return ranks;
  });
  if (absent > INT_MAX) throw Declined("over 2^31 values are missing");
  for (Index& rank : ranks) rank += first;
  scatter(node_with(values, column->type), to_device(ranks, Type::index), out);
  return static_cast<int>(absent);
}

}  // namespace

Selection select_quantiles_in_chunks(const NodePtr& x, Index rows,
                                     const std::vector<double>& probabilities) {
  // The pages of a long column that hold no quantile are never touched.
  const BufferPtr out = allocate_on_host(x->type, x->length);
  const Index width = x->length / rows;
  const std::size_t selecting = 2 * size_of(x->type) + 4;  // bytes for each element
  const Index cols = std::min(chunk_length({x}, selecting, x->length) / rows, width);
  std::vector<int> absent(width);
  for (Index col = 0; col < width; col += std::max<Index>(cols, 1)) {
    if (cols == 0) {
      absent[col] = select_in_column(slice(x, col * rows, rows), probabilities, out, col * rows);
      continue;
    }
    const Block block{0, col, rows, std::min(cols, width - col)};
    Window window;
    const Selection part = select_quantiles(window.of(x, rows, block), rows, probabilities);
    write_block(part.values, *out, rows, block);
    if (part.any_missing) fetch(part.absent, {&absent[col], Type::integer, block.cols});
  }
  return {stored(out, x->type, x->length), to_device(absent, Type::integer),
          std::any_of(absent.begin(), absent.end(), [](int count) { return count > 0; })};
}

}  // namespace gpufuse
