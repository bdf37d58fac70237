// The nearest line segment to each of many points; see inst/kernels/geometry/nearest.cl.
#pragma once

#include <array>

#include "graph/node.h"

namespace gpufuse {

class SegmentIndex {
 public:
  // `segments` has the columns x1, y1, x2, y2 and at least one row. No coordinate exceeds `largest`
  // in size, and points beyond it count as missing.
  SegmentIndex(const NodePtr& segments, double largest);

  // The segment counted from 1, the distance, and the closest point's x and y.
  std::array<NodePtr, 4> nearest(const NodePtr& x, const NodePtr& y, double max_distance) const;

  // What nearest() holds on the device, with its operands.
  static constexpr Index kBytesPerPoint = 5 * sizeof(double) + sizeof(int);

 private:
  double largest_;
  double extent_ = 0;  // the greatest size of a segment's coordinate
  // See curve_key().
  std::array<double, 2> centre_{};
  double radius_ = 0;
  double cells_per_unit_ = 0;
  Index pieces_ = 0;
  Index leaves_ = 0;
  BufferPtr tree_;
  BufferPtr leaf_segments_;
  BufferPtr leaf_owners_;
  BufferPtr leaf_keys_;
};

}  // namespace gpufuse
