#include "graph/view.h"

#include <algorithm>
#include <cstdlib>

namespace gpufuse {

Index View::length() const {
  Index product = 1;
  for (const Axis& axis : axes) product *= axis.extent;
  return product;
}

View View::simplified() const {
  View result{offset, {}};
  for (const Axis& axis : axes) {
    if (axis.extent == 1) continue;
    Axis* last = result.axes.empty() ? nullptr : &result.axes.back();
    if (last != nullptr && last->extent * last->stride == axis.stride) {
      last->extent *= axis.extent;
    } else {
      result.axes.push_back(axis);
    }
  }
  return result;
}

Index View::source_of(Index at) const {
  Index source = offset;
  for (const Axis& axis : axes) {
    source += at % axis.extent * axis.stride;
    at /= axis.extent;
  }
  return source;
}

bool View::reads_all(Index input_length) const {
  std::vector<Axis> sorted = axes;
  std::sort(sorted.begin(), sorted.end(),
            [](const Axis& a, const Axis& b) { return std::abs(a.stride) < std::abs(b.stride); });
  Index covered = 1;
  for (const Axis& axis : sorted) {
    if (std::abs(axis.stride) > covered) return false;
    covered += (axis.extent - 1) * std::abs(axis.stride);
  }
  return covered == input_length;
}

bool View::stays_within(Index input_length) const {
  Index lowest = offset;
  Index highest = offset;
  for (const Axis& axis : axes) {
    (axis.stride < 0 ? lowest : highest) += (axis.extent - 1) * axis.stride;
  }
  return lowest >= 0 && highest < input_length;
}

std::optional<Walk> compose(const View& view, const Walk& walk, Index rows, Index cols) {
  // The digits of the first position and of its two neighbours give each digit's two steps.
  Index origin = walk.offset;
  Index below = rows > 1 ? origin + walk.row_step : origin;
  Index beside = cols > 1 ? origin + walk.col_step : origin;
  Walk result{view.offset, 0, 0};
  for (const Axis& axis : view.axes) {
    const Index digit = origin % axis.extent;
    const Index per_row = below % axis.extent - digit;
    const Index per_col = beside % axis.extent - digit;
    const Index down = per_row * (rows - 1);
    const Index across = per_col * (cols - 1);
    const Index lowest = digit + std::min<Index>(down, 0) + std::min<Index>(across, 0);
    const Index highest = digit + std::max<Index>(down, 0) + std::max<Index>(across, 0);
    if (lowest < 0 || highest >= axis.extent) return std::nullopt;

    result.offset += digit * axis.stride;
    result.row_step += per_row * axis.stride;
    result.col_step += per_col * axis.stride;
    origin /= axis.extent;
    below /= axis.extent;
    beside /= axis.extent;
  }
  return result;
}

}  // namespace gpufuse
