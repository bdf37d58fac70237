// Two-dimensional convolution.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// What lies beyond the image: its edge, its mirror image, its other side, or zeros.
enum class Boundary { replicate, reflect, wrap, zero };

// A column-major matrix of finite weights, with its centre at (rows / 2, cols / 2) from 0.
struct Filter {
  std::vector<double> weights;
  int rows;
  int cols;
};

// Convolves each rows x cols plane of `image`, which is not empty. A filter that is a column times
// a row takes a pass for each. Floats stay floats, and other types become `real`.
NodePtr convolve(const NodePtr& image, Index rows, Index cols, Filter filter, Boundary boundary);

}  // namespace gpufuse
