#include "algorithms/signal/filter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "algorithms/host_values.h"
#include "algorithms/reduce/summary.h"
#include "codegen/pacing.h"

namespace gpufuse {
namespace {

constexpr Index kStrip = 8;
constexpr Index kGroupsPerUnit = 8;
// A longer state would not stay in registers.
constexpr Index kHighestOrder = 64;
// Chunks are few, and small work-groups spread them over the device.
constexpr int kRecursionItems = 32;
// How far a chunk's start may be from the end of the chunk before, relative to that one's results.
constexpr double kSeamTolerance = 1e-12;
constexpr int kMostCorrections = 4;

BufferPtr doubles_of(const NodePtr& x) { return evaluate(convert(x, Type::float64)); }

// The chunks run at once from guessed states. The filter is linear, so the host can then carry each
// chunk's error at its end through all later chunks, and correct the guesses.
class Recursion {
 public:
  Recursion(const NodePtr& x, const std::vector<double>& weights)
      : n_(x->length),
        order_(static_cast<Index>(weights.size())),
        length_(kStrip * static_cast<Index>(std::sqrt(n_ * order_) / (4 * kStrip) + 1)),
        chunks_(divide_up(n_, length_)),
        x_(doubles_of(x)),
        weights_(to_device(weights, Type::float64)->buffer),
        out_(allocate(Type::float64, n_)) {
    std::vector<double> identity(order_ * order_);
    for (Index j = 0; j < order_; ++j) identity[j * (order_ + 1)] = 1;
    transition_ = run(identity, 0, 0);
  }

  NodePtr solve(std::vector<double> starts) const {
    starts.resize(chunks_ * order_);
    correct(starts, run(starts, n_, 0));
    for (int i = 0; i < kMostCorrections; ++i) {
      if (correct(starts, run(starts, n_, n_))) return stored(out_, Type::float64, n_);
    }
    throw Declined("the recursive filter overflows, or amplifies rounding errors");
  }

 private:
  std::vector<double> run(const std::vector<double>& starts, Index read, Index written) const {
    const Index chunks = static_cast<Index>(starts.size()) / order_;
    const BufferPtr ends = allocate(Type::float64, chunks * (order_ + 1));
    launch(program(define("GF_ORDER", order_) + define("GF_ITEMS", kRecursionItems) +
                   include("signal/recursion.cl")),
           "recur", grid_of(divide_up(chunks, kRecursionItems), kRecursionItems), x_, read, written,
           length_, chunks, weights_, to_device(starts, Type::float64)->buffer, ends, out_);
    return to_host(stored(ends, Type::float64, chunks * (order_ + 1)));
  }

  // Returns whether the starts were right already.
  bool correct(std::vector<double>& starts, const std::vector<double>& ends) const {
    bool right = std::all_of(ends.begin(), ends.end(), [](double x) { return std::isfinite(x); });
    std::vector<double> error(order_);
    std::vector<double> next(order_);
    for (Index chunk = 1; chunk < chunks_; ++chunk) {
      const double* end = &ends[(chunk - 1) * (order_ + 1)];
      double* start = &starts[chunk * order_];
      for (Index i = 0; i < order_; ++i) {
        right = right && std::abs(end[i] - start[i]) <= kSeamTolerance * end[order_] + 1e-300;
        double carried = 0;
        for (Index j = 0; j < order_; ++j) carried += transition_[i + j * (order_ + 1)] * error[j];
        next[i] = end[i] - start[i] + carried;
        start[i] = end[i] + carried;
      }
      error.swap(next);
    }
    return right;
  }

  Index n_;
  Index order_;
  Index length_;
  Index chunks_;
  BufferPtr x_;
  BufferPtr weights_;
  BufferPtr out_;
  // Where a chunk with no input takes each unit state, in the layout of run()'s result.
  std::vector<double> transition_;
};

}  // namespace

NodePtr moving_sums(const NodePtr& x, const NodePtr& weights, int ahead, bool circular) {
  const Index n = x->length;
  const BufferPtr out = allocate(Type::float64, n);
  const double terms = static_cast<double>(n) * static_cast<double>(weights->length);
  launch(program(include("signal/filter.cl")), "moving_sums",
         with_work(grid_over(divide_up(n, kStrip)), 4 * terms), doubles_of(x), n,
         doubles_of(weights), static_cast<int>(weights->length), ahead, static_cast<int>(circular),
         out);
  return stored(out, Type::float64, n);
}

NodePtr recursive_filter(const NodePtr& x, std::vector<double> weights,
                         std::vector<double> before) {
  const auto order = static_cast<Index>(weights.size());
  if (order > kHighestOrder) throw Declined("the recursive filter has over 64 coefficients");
  // Few orders, so few kernels.
  weights.resize(Index{1} << bits_to_cover(order));
  return Recursion(x, weights).solve(std::move(before));
}

NodePtr lagged_products(const NodePtr& later, const NodePtr& earlier, Index lags) {
  const Index n = later->length;
  const Index items = context().group_size();
  const Index runs = divide_up(lags, 2 * kStrip);
  const Index groups = std::min(divide_up(kGroupsPerUnit * context().info().compute_units, runs),
                                divide_up(n, kStrip * items));
  const Index parts = groups * items;
  const BufferPtr partials = allocate(Type::float64, parts * lags);
  const double terms = static_cast<double>(n) * static_cast<double>(lags);
  launch(program(include("signal/filter.cl")), "lagged_products",
         with_work(grid_of(groups * runs), 2 * terms), doubles_of(later), doubles_of(earlier), n,
         lags, parts, partials);
  return sum(stored(partials, Type::float64, parts * lags), false, {Margin::each_column, parts});
}

}  // namespace gpufuse
