#include "algorithms/signal/canny.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/groups/bins.h"
#include "algorithms/host_values.h"
#include "algorithms/reduce/summary.h"
#include "algorithms/signal/convolve.h"

namespace gpufuse {
namespace {

constexpr int kBins = 256;

// The luma of ITU-R BT.601.
NodePtr grey_of(const NodePtr& image, Index pixels) {
  const Type real = context().real_type();
  const auto plane = [&](Index k) { return convert(slice(image, k * pixels, pixels), real); };
  const auto share = [&](Index k, double w) { return map("*", {plane(k), constant(w, real)}); };
  if (image->length == pixels) return convert(image, real);
  if (image->length == 2 * pixels) return plane(0);
  return map("+", {map("+", {share(0, 0.299), share(1, 0.587)}), share(2, 0.114)});
}

NodePtr blur(const NodePtr& grey, int rows, int cols, double sigma) {
  if (sigma == 0) return grey;
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  std::vector<double> weights;
  for (int k = -radius; k <= radius; ++k) weights.push_back(std::exp(-std::pow(k / sigma, 2) / 2));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  const int taps = 2 * radius + 1;
  const NodePtr down = convolve(grey, rows, cols, {weights, taps, 1}, Boundary::replicate);
  return convolve(down, rows, cols, {weights, 1, taps}, Boundary::replicate);
}

// The cut with the greatest variance between the two classes (Otsu, 1979). Bin k is centred on
// k * step, which keeps simple fractions of the greatest value away from the bins' edges.
double otsu_threshold(const NodePtr& values, double greatest) {
  if (greatest == 0) return 0;
  const double step = greatest / (kBins - 1);
  const NodePtr scaled = map("*", {values, constant(1 / step, values->type)});
  const NodePtr bins = convert(map("+", {scaled, constant(1.5, values->type)}), Type::integer);
  const std::vector<int> counts = to_host<int>(tabulate(bins, kBins));

  const auto n = static_cast<double>(values->length);
  double mean = 0;
  for (int k = 0; k < kBins; ++k) mean += k * (counts.at(k) / n);
  double below = 0;
  double shortfall = 0;
  double best = 0;
  int cut = 0;
  for (int k = 0; k < kBins && below + counts.at(k) < n; ++k) {
    below += counts.at(k);
    shortfall += counts.at(k) * (mean - k);
    const double between = below > 0 ? shortfall * shortfall / (below * (n - below)) : 0;
    if (between > best) {
      best = between;
      cut = k;
    }
  }
  return (cut + 0.5) * step;
}

}  // namespace

NodePtr canny(const NodePtr& image, int rows, int cols, double sigma, Thresholds thresholds) {
  const Index pixels = Index{rows} * cols;
  const Type real = context().real_type();
  Program& steps = program(include("signal/canny.cl"));
  const Grid grid = grid_over(pixels);

  BufferPtr smooth = evaluate(blur(grey_of(image, pixels), rows, cols, sigma));
  const BufferPtr strength = allocate(real, pixels);
  launch(steps, "find_ridges", grid, smooth, rows, cols, strength);
  smooth.reset();

  const NodePtr magnitude = map("abs", {stored(strength, real, pixels)});
  const double greatest = to_host(extreme(magnitude, End::greatest))[0];
  if (!std::isfinite(greatest)) {
    throw Error("argument", "`image` must be finite.\nFill in its missing or infinite pixels.");
  }
  const double high =
      thresholds.high ? *thresholds.high
                      : std::max(otsu_threshold(magnitude, greatest), thresholds.low.value_or(0));

  const BufferPtr parents = allocate(Type::integer, pixels);
  const BufferPtr edges = allocate(Type::logical, pixels);
  const auto count = static_cast<std::uint32_t>(pixels);
  const Real low{thresholds.low.value_or(high / 2)};
  for (const char* step : {"classify", "link_weak"}) {
    launch(steps, step, grid, strength, parents, rows, cols, low, Real{high});
  }
  launch(steps, "mark_edges", grid, parents, count, edges);
  return stored(edges, Type::logical, pixels);
}

}  // namespace gpufuse
