// k-means clustering; see inst/kernels/geometry/kmeans.cl.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

struct Clustering {
  NodePtr clusters;             // an integer for each point, from 1
  std::vector<double> centres;  // a row for each cluster
  std::vector<int> sizes;
  std::vector<double> within;  // sums of squares
  // The passes over the points that it took to settle, or one more than were allowed.
  Index passes = 0;
};

// x and the finite `centres` have `cols` columns, and are not empty.
//
// Lloyd (1982), Least squares quantization in PCM. A cluster that loses all its points stays empty.
Clustering lloyd(const NodePtr& x, int cols, std::vector<double> centres, Index most_passes);

// Ends where moving any one point would not lower the sum of squares, as does Hartigan and Wong
// (1979), Algorithm AS 136. Each centre must be the nearest to some point.
Clustering hartigan(const NodePtr& x, int cols, std::vector<double> centres, Index most_passes);

}  // namespace gpufuse
