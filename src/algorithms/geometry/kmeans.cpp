#include "algorithms/geometry/kmeans.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "algorithms/geometry/screen.h"
#include "algorithms/groups/bins.h"
#include "algorithms/groups/group_sums.h"
#include "algorithms/host_values.h"
#include "algorithms/scan/select.h"
#include "codegen/pacing.h"

namespace gpufuse {
namespace {

// Coordinates that the host fetches for one round of transfers.
constexpr Index kMostFetched = 1 << 18;
// A transfer must gain more than rounding could, or a tied point would go back and forth.
constexpr double kLeastGain = 1e-12;

enum class Choice { nearest, hartigan };

Program& kernels_for(Choice choice) {
  if (!context().info().fp64) decline_doubles();
  return program(define("GF_HARTIGAN", choice == Choice::hartigan) + include("geometry/kmeans.cl"));
}

// What a squared distance to a centre is multiplied by, to give the change in the sum of squares.
double leaving_factor(int size) { return size > 1 ? (1 - kLeastGain) * size / (size - 1) : 0; }
double joining_factor(int size) { return size / (size + 1.0); }

class Clusters {
 public:
  Clusters(const NodePtr& x, int cols, std::vector<double> centres)
      : kernels_(&kernels_for(Choice::nearest)),
        x_(x, cols),
        k_(static_cast<int>(centres.size() / cols)),
        screen_(*kernels_, x_),
        packed_(screen_.pack(x_, kBlockPoints)) {
    state_.centres = std::move(centres);
    state_.clusters = stored(allocate_zeros(Type::integer, x_.rows), Type::integer, x_.rows);
  }

  Index passes() const { return state_.passes; }

  // The cluster that each point prefers, or null if each prefers its own. The centres count as
  // having gone on by the part `momentum` of their last move.
  NodePtr preferences(Choice choice, double momentum = 0) {
    std::vector<double> ahead = state_.centres;
    for (std::size_t i = 0; momentum > 0 && i < ahead.size(); ++i) {
      ahead[i] += momentum * (ahead[i] - previous_[i]);
    }
    const Points centres(to_device(ahead, Type::float64), x_.cols);
    const BufferPtr factors = choice == Choice::hartigan ? upload_factors() : nullptr;
    const BufferPtr chosen = allocate(Type::integer, x_.rows);
    const BufferPtr any_moved = allocate_zeros(Type::integer, 1);
    const double terms = static_cast<double>(x_.node->length) * k_;
    launch(choice == Choice::nearest ? *kernels_ : kernels_for(choice), "assign",
           with_work(grid_over(divide_up(x_.rows, kOwnPoints)), 2 * terms), x_.node->buffer,
           packed_, x_.rows, x_.cols, centres.node->buffer, screen_.pack(centres, kTilePoints), k_,
           factors, state_.clusters->buffer, chosen, any_moved);
    ++state_.passes;
    const bool moved = to_host<int>(stored(any_moved, Type::integer, 1))[0] != 0;
    return moved ? stored(chosen, Type::integer, x_.rows) : nullptr;
  }

  // Moves all the points at once.
  void move_all(const NodePtr& clusters) {
    const NodePtr sums = group_sums(x_.node, clusters, k_, false);
    state_.sizes = to_host<int>(tabulate(clusters, k_));
    previous_ = std::exchange(state_.centres, to_host(sums));
    for (std::size_t i = 0; i < previous_.size(); ++i) state_.centres[i] /= state_.sizes[i % k_];
    state_.clusters = clusters;
  }

  // The same, but only if that lowers the sum of squares and leaves no cluster empty.
  bool improve(const NodePtr& clusters) {
    Clustering before = state_;
    move_all(clusters);
    if (between_squares(state_) > between_squares(before)) return true;
    state_ = std::move(before);
    return false;
  }

  bool has_empty() const { return std::count(state_.sizes.begin(), state_.sizes.end(), 0) > 0; }

  // Moves the points one by one on the host, each only if it still gains after those before it.
  // Returns whether any did.
  bool move_in_turn(const NodePtr& preferred) {
    NodePtr rows = select(map("!=", {preferred, state_.clusters}));
    rows = slice(rows, 0, std::min(rows->length, kMostFetched / x_.cols + 1));
    const NodePtr across = map("*", {positions(x_.cols), index_constant(x_.rows)});
    const NodePtr down = view(rows, {0, {{x_.cols, 0}, {rows->length, 1}}});
    const std::vector<double> points = to_host(gather(x_.node, map("+", {down, across})));
    const std::vector<int> from = to_host<int>(gather(state_.clusters, rows));
    std::vector<int> to = to_host<int>(gather(preferred, rows));
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (!transfer(&points[i * x_.cols], from[i] - 1, to[i] - 1)) to[i] = from[i];
    }
    if (to == from) return false;
    evaluate(rows);
    scatter(to_device(to, Type::integer), rows, state_.clusters->buffer);
    move_all(state_.clusters);
    return true;
  }

  Clustering finish(bool settled) {
    const BufferPtr squares = allocate(Type::float64, x_.rows);
    launch(*kernels_, "own_squares", grid_over(x_.rows), x_.node->buffer, x_.rows, x_.cols,
           to_device(state_.centres, Type::float64)->buffer, k_, state_.clusters->buffer, squares);
    state_.within =
        to_host(group_sums(stored(squares, Type::float64, x_.rows), state_.clusters, k_, false));
    if (!settled) ++state_.passes;
    return std::move(state_);
  }

 private:
  // The total sum of squares less those within the clusters. NaN if one is empty.
  double between_squares(const Clustering& state) const {
    double sum = 0;
    for (Index c = 0; c < x_.cols; ++c) {
      const double* centres = &state.centres[c * k_];
      const double mean = std::inner_product(centres, centres + k_, state.sizes.begin(), 0.0) /
                          static_cast<double>(x_.rows);
      for (int j = 0; j < k_; ++j) sum += state.sizes[j] * std::pow(centres[j] - mean, 2);
    }
    return sum;
  }

  BufferPtr upload_factors() const {
    std::vector<double> factors;
    for (const int size : state_.sizes) {
      factors.insert(factors.end(), {leaving_factor(size), joining_factor(size)});
    }
    return to_device(factors, Type::float64)->buffer;
  }

  bool transfer(const double* point, int from, int to) {
    const auto gap = [&](int cluster, Index c) {
      return point[c] - state_.centres[cluster + c * k_];
    };
    double saved = 0;
    double added = 0;
    for (int c = 0; c < x_.cols; ++c) {
      saved += gap(from, c) * gap(from, c);
      added += gap(to, c) * gap(to, c);
    }
    std::vector<int>& sizes = state_.sizes;
    if (added * joining_factor(sizes[to]) >= saved * leaving_factor(sizes[from])) return false;
    --sizes[from];
    ++sizes[to];
    for (Index c = 0; c < x_.cols; ++c) {
      state_.centres[from + c * k_] -= gap(from, c) / sizes[from];
      state_.centres[to + c * k_] += gap(to, c) / sizes[to];
    }
    return true;
  }

  Program* kernels_;
  Points x_;
  int k_;
  Screen screen_;
  BufferPtr packed_;
  Clustering state_;
  std::vector<double> previous_;  // the centres before their last move
};

}  // namespace

Clustering lloyd(const NodePtr& x, int cols, std::vector<double> centres, Index most_passes) {
  Clusters clusters(x, cols, std::move(centres));
  while (clusters.passes() < most_passes) {
    const NodePtr nearest = clusters.preferences(Choice::nearest);
    if (!nearest) return clusters.finish(true);
    clusters.move_all(nearest);
  }
  return clusters.finish(false);
}

// Points move together while that gains. Centres often drift one way for hundreds of steps, which
// momentum shortens: O'Donoghue and Candes (2015), Adaptive restart for accelerated gradient
// schemes.
Clustering hartigan(const NodePtr& x, int cols, std::vector<double> centres, Index most_passes) {
  Clusters clusters(x, cols, std::move(centres));
  clusters.move_all(clusters.preferences(Choice::nearest));
  if (clusters.has_empty()) throw Declined("a starting centre is the nearest to no point");
  double streak = 0;
  while (clusters.passes() < most_passes) {
    const NodePtr preferred = clusters.preferences(Choice::hartigan, streak / (streak + 3));
    if (preferred && clusters.improve(preferred)) {
      ++streak;
    } else if (streak > 0) {
      streak = 0;
    } else if (!preferred || !clusters.move_in_turn(preferred)) {
      return clusters.finish(true);
    }
  }
  return clusters.finish(false);
}

}  // namespace gpufuse
