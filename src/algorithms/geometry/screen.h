// Points as floats, for inst/kernels/geometry/screen.cl.
#pragma once

#include "codegen/program.h"
#include "graph/node.h"

namespace gpufuse {

// Keep in step with screen.cl.
inline constexpr Index kOwnPoints = 4;
inline constexpr Index kTilePoints = 16;
inline constexpr Index kScreenLanes = 32;
inline constexpr Index kBlockPoints = kOwnPoints * kScreenLanes;

// A matrix of doubles with a row for each point.
struct Points {
  Points(const NodePtr& x, int cols);
  NodePtr node;
  Index rows;
  int cols;
};

// The origin and the unit in which the floats are measured.
class Screen {
 public:
  // `kernels` includes screen.cl. Throws Declined unless the points are finite, and so spread that
  // their squared distances neither overflow nor all underflow.
  Screen(Program& kernels, const Points& points);

  // In blocks of `width`. Place i holds row i * step, modulo the number of rows.
  BufferPtr pack(const Points& points, Index width, Index step = 1) const;
  double scale() const { return scale_; }

 private:
  Program* kernels_;
  BufferPtr centre_;
  double scale_ = 1;
};

}  // namespace gpufuse
