#include "algorithms/geometry/nearest.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "algorithms/host_values.h"
#include "algorithms/reduce/summary.h"
#include "algorithms/scan/scan.h"
#include "algorithms/sort/sort.h"

namespace gpufuse {
namespace {

constexpr double kCurveCells = 1 << 26;  // along each side, so that a key fits a double
constexpr Index kSpan = 4;               // doubles in a box or a segment
constexpr double kSparePieces = 1 << 20;
// With three pieces for each, the tree's nodes can still be numbered in 32 bits.
constexpr Index kMostSegments = Index{1} << 29;
constexpr Index kSampledSegments = 255;
// In interquartile ranges. Evenly or normally spread segments lie well within it.
constexpr double kBulkRadius = 16;

template <typename... Values>
void launch_each(const char* kernel, Index items, const Values&... values) {
  launch(program(include("geometry/nearest.cl")), kernel, grid_over(items), values...);
}

// The square that holds all segments but the outliers.
struct Bulk {
  std::array<double, 2> centre{};
  double radius = 0;
};

Bulk bulk_of(const NodePtr& segments, Index count) {
  const Index taken = std::min(count, kSampledSegments);
  // The x of both ends, and then the y.
  std::vector<double> sample =
      to_host(view(segments, {0, {{taken, count / taken}, {2, 2 * count}, {2, count}}}));
  Bulk bulk;
  for (int axis = 0; axis < 2; ++axis) {
    double* values = sample.data() + 2 * taken * axis;
    std::sort(values, values + 2 * taken);
    bulk.centre.at(axis) = values[taken];
    bulk.radius = std::max(bulk.radius, kBulkRadius * (values[3 * taken / 2] - values[taken / 2]));
  }
  return bulk;
}

// Twice the mean length, or twice the spacing of evenly spread segments if that is less: then boxes
// seldom overlap. Cutting adds at most two pieces a segment, or kSparePieces in all. No
// segment counts as longer than a diagonal of the square with this side.
double piece_length(const NodePtr& segments, Index count, double side) {
  const NodePtr steps =
      map("-", {slice(segments, 2 * count, 2 * count), slice(segments, 0, 2 * count)});
  const double total =
      to_host(sum(map("pmin", {map("abs", {steps}), constant(side, Type::float64)}), false))[0];
  const auto n = static_cast<double>(count);
  return std::max({2 * std::min(total / n, side / std::sqrt(n)),
                   total / std::max(2 * n, kSparePieces), DBL_MIN});
}

}  // namespace

SegmentIndex::SegmentIndex(const NodePtr& segments, double largest) : largest_(largest) {
  const Index count = segments->length / kSpan;
  if (!context().info().fp64) decline_doubles();
  if (count > kMostSegments) throw Error("size", "there may be at most 2^29 segments.");
  const NodePtr doubles = convert(segments, Type::float64);
  const BufferPtr table = evaluate(doubles);

  const std::vector<double> range = to_host(extremes(doubles, {Margin::each_column, count}));
  const double left = std::min(range[0], range[2]);
  const double bottom = std::min(range[1], range[3]);
  double side =
      std::max(std::max(range[4], range[6]) - left, std::max(range[5], range[7]) - bottom);
  for (int i = 0; i < 2 * kSpan; ++i) extent_ = std::max(extent_, std::abs(range.at(i)));
  centre_ = {left + side / 2, bottom + side / 2};
  radius_ = HUGE_VAL;
  cells_per_unit_ = side > 0 ? kCurveCells / side : 0;
  if (const Bulk bulk = bulk_of(doubles, count); bulk.radius > 0 && side > 2 * bulk.radius) {
    centre_ = bulk.centre;
    radius_ = bulk.radius;
    cells_per_unit_ = kCurveCells / (2 * radius_ * (1 + std::log(side) - std::log(radius_)));
    side = 2 * radius_;
  }

  const BufferPtr counts = allocate(Type::index, count);
  launch_each("count_pieces", count, table, count, piece_length(doubles, count, side), 2 * side,
              counts);
  const NodePtr ends = scan(Scan::sum, stored(counts, Type::index, count));
  pieces_ = fetch_index(slice(ends, count - 1, 1));
  leaves_ = Index{1} << bits_to_cover(pieces_);

  const BufferPtr boxes = allocate(Type::float64, kSpan * pieces_);
  const BufferPtr owners = allocate(Type::integer, pieces_);
  const BufferPtr keys = allocate(Type::float64, pieces_);
  launch_each("cut_pieces", pieces_, table, count, evaluate(ends), pieces_, centre_[0], centre_[1],
              radius_, cells_per_unit_, boxes, owners, keys);
  const BufferPtr along_curve = evaluate(order({SortKey{stored(keys, Type::float64, pieces_)}}));

  tree_ = allocate(Type::float64, kSpan * 2 * leaves_);
  leaf_segments_ = allocate(Type::float64, kSpan * pieces_);
  leaf_owners_ = allocate(Type::integer, pieces_);
  leaf_keys_ = allocate(Type::float64, pieces_);
  launch_each("place_leaves", leaves_, table, count, along_curve, pieces_, leaves_, boxes, owners,
              keys, tree_, leaf_segments_, leaf_owners_, leaf_keys_);
  // The search never reads the root's box.
  for (Index width = leaves_ / 2; width > 1; width /= 2) {
    launch_each("join_boxes", width, tree_, width);
  }
}

std::array<NodePtr, 4> SegmentIndex::nearest(const NodePtr& x, const NodePtr& y,
                                             double max_distance) const {
  const Index n = x->length;
  const BufferPtr xs = evaluate(convert(x, Type::float64));
  const BufferPtr ys = evaluate(convert(y, Type::float64));
  const auto column = [n](Type type) { return stored(allocate(type, n), type, n); };
  std::array<NodePtr, 4> out{column(Type::integer), column(Type::float64), column(Type::float64),
                             column(Type::float64)};
  launch_each("find_nearest", n, xs, ys, n, max_distance, largest_, extent_, centre_[0], centre_[1],
              radius_, cells_per_unit_, static_cast<std::uint32_t>(pieces_),
              static_cast<std::uint32_t>(leaves_), tree_, leaf_segments_, leaf_owners_, leaf_keys_,
              out[0]->buffer, out[1]->buffer, out[2]->buffer, out[3]->buffer);
  return out;
}

}  // namespace gpufuse
