// Distances between the rows of matrices.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// Keep in step with inst/kernels/geometry/distance.cl and R/stats-dist.R.
enum class Metric { euclidean, maximum, manhattan, canberra, binary, minkowski, squared };

struct Distance {
  Metric metric;
  double power;  // Minkowski's
};

// x and y have `cols` columns and are not empty. The result has a row for each row of x. Without
// y, it is the part below the diagonal of x against itself.
NodePtr distances(const NodePtr& x, const NodePtr& y, Index cols, Distance distance);

// The lazy symmetric matrix with this part below its diagonal, and zeros on it.
NodePtr unpack_triangle(const NodePtr& triangle, Index size);

}  // namespace gpufuse
