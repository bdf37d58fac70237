#include "algorithms/geometry/pairs.h"

#include <algorithm>

#include "codegen/pacing.h"
#include "schedule/fusion.h"

namespace gpufuse {
namespace {

// The staged tiles then take about 16 KiB, half of what OpenCL guarantees.
constexpr int kMostDepth = 64;
// Shorter splits would spend their time on writing and merging accumulators.
constexpr Index kLeastSpan = 256;
constexpr Index kGroupsPerUnit = 4;
// In simple operations: more than a squared difference takes, and less than a power.
constexpr double kWorkPerTerm = 20;

}  // namespace

PairsKernel::PairsKernel(const PairsProblem& problem)
    : problem_(problem),
      side_(1 << (bits_to_cover(context().group_size()) / 2)),
      each_x_(problem.x_count > Index{2} * side_ ? problem.most_each : 1),
      each_y_(problem.y_count > Index{2} * side_ ? problem.most_each : 1),
      span_(problem.length) {
  const Index units = context().info().compute_units;
  const auto tiles = [&] {
    return problem.lower ? x_tiles() * (x_tiles() + 1) / 2 : x_tiles() * y_tiles();
  };
  const Index most_splits = problem.splits ? std::max<Index>(problem.length / kLeastSpan, 1) : 1;
  // Small tiles read more, but keep every unit busy.
  if (tiles() * most_splits < units) each_x_ = each_y_ = 1;
  const Index splits = std::clamp<Index>(kGroupsPerUnit * units / tiles(), 1, most_splits);
  span_ = divide_up(divide_up(problem.length, splits), kMostDepth) * kMostDepth;
}

Grid PairsKernel::grid() const {
  const double terms = static_cast<double>(problem_.x_count * problem_.y_count) *
                       static_cast<double>(problem_.length) / (problem_.lower ? 2 : 1);
  return with_work(grid_of(x_tiles() * y_tiles() * splits(), side_ * side_), kWorkPerTerm * terms);
}

Program& PairsKernel::compile(const std::string& measure) const {
  return program(define("GF_ELEMENT", about(problem_.element).c_name) +
                 define("GF_COLUMNS", problem_.columns) + define("GF_SIDE", side_) +
                 define("GF_EACH_X", each_x_) + define("GF_EACH_Y", each_y_) +
                 define("GF_DEPTH", kMostDepth / std::max(each_x_, each_y_)) + measure +
                 include("geometry/pairs.cl"));
}

}  // namespace gpufuse
