// Canny's edge detector; see inst/kernels/signal/canny.cl.
#pragma once

#include <optional>

#include "graph/node.h"

namespace gpufuse {

// Bounds on the magnitude of the Sobel gradient. Those left out are chosen from the image.
struct Thresholds {
  std::optional<double> low;
  std::optional<double> high;
};

// A logical rows x cols matrix, of 1 to 2^31 - 1 pixels. The image's planes are grey, or red, green
// and blue; a further one is ignored.
NodePtr canny(const NodePtr& image, int rows, int cols, double sigma, Thresholds thresholds);

}  // namespace gpufuse
