#include "algorithms/signal/convolve.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <utility>

#include "algorithms/host_values.h"
#include "codegen/pacing.h"

namespace gpufuse {
namespace {

constexpr Index kStrip = 8;
// Up to this many weights, a second trip through memory costs more than it saves.
constexpr std::size_t kOnePassWeights = 25;

// The column and the row through the largest weight, if their product is the filter up to rounding.
std::optional<std::pair<Filter, Filter>> separate(const Filter& filter) {
  const std::vector<double>& w = filter.weights;
  if (filter.rows == 1 || filter.cols == 1 || w.size() <= kOnePassWeights) return std::nullopt;
  const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  const Index pivot = std::max_element(w.begin(), w.end(), smaller) - w.begin();
  if (w[pivot] == 0) return std::nullopt;

  const Index rows = filter.rows;
  const auto top = w.begin() + pivot / rows * rows;
  Filter column{{top, top + rows}, filter.rows, 1};
  Filter row{{}, 1, filter.cols};
  double error = 0;
  double size = 0;
  for (Index j = 0; j < filter.cols; ++j) {
    row.weights.push_back(w[pivot % rows + j * rows] / w[pivot]);
    for (Index i = 0; i < rows; ++i) {
      error += std::abs(column.weights[i] * row.weights[j] - w[i + j * rows]);
      size += std::abs(w[i + j * rows]);
    }
  }
  if (error > 8 * DBL_EPSILON * size) return std::nullopt;
  return std::pair{std::move(column), std::move(row)};
}

}  // namespace

NodePtr convolve(const NodePtr& image, Index rows, Index cols, Filter filter, Boundary boundary) {
  if (const auto parts = separate(filter)) {
    const NodePtr down = convolve(image, rows, cols, parts->first, boundary);
    return convolve(down, rows, cols, parts->second, boundary);
  }
  const Type type = is_floating(image->type) ? image->type : context().real_type();
  const BufferPtr pixels = evaluate(convert(image, type));
  const BufferPtr weights = to_device(filter.weights, type)->buffer;
  const BufferPtr out = allocate(type, image->length);
  const Index strips = divide_up(cols, kStrip);
  const Index items = image->length / cols * strips;
  const double terms = static_cast<double>(image->length) * filter.rows * filter.cols;
  const Grid grid = with_work(grid_over(items), 4 * terms);
  launch(program(define("GF_PIXEL", about(type).c_name) + define("GF_STRIP", kStrip) +
                 include("signal/convolve.cl")),
         "convolve", grid, pixels, rows, cols, strips, items, weights, filter.rows, filter.cols,
         static_cast<int>(boundary), out);
  return stored(out, type, image->length);
}

}  // namespace gpufuse
