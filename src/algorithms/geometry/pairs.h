// The launch of inst/kernels/geometry/pairs.cl, which compares each vector of x with each of y.
#pragma once

#include <string>

#include "codegen/program.h"

namespace gpufuse {

struct PairsProblem {
  Type element;
  Index x_count;
  Index y_count;
  Index length;   // of each vector
  bool columns;   // whether the vectors are columns, not rows
  bool lower;     // whether only pairs with i >= j are wanted
  int most_each;  // pairs along a side that fit one work-item's registers: 1, 2 or 4
  bool splits;    // whether the vectors may be cut into parts that are accumulated apart
};

class PairsKernel {
 public:
  explicit PairsKernel(const PairsProblem& problem);
  Index splits() const { return divide_up(problem_.length, span_); }

  // `measure` is the source that pairs.cl describes, and `values` are its own arguments.
  template <typename... Values>
  void launch(const std::string& measure, const BufferPtr& x, const BufferPtr& y,
              const Values&... values) const {
    gpufuse::launch(compile(measure), "pairs", grid(), x, y, problem_.x_count, problem_.y_count,
                    problem_.length, span_, static_cast<std::uint32_t>(x_tiles()),
                    static_cast<std::uint32_t>(y_tiles()), static_cast<int>(problem_.lower),
                    values...);
  }

 private:
  Index x_tiles() const { return divide_up(problem_.x_count, Index{side_} * each_x_); }
  Index y_tiles() const { return divide_up(problem_.y_count, Index{side_} * each_y_); }
  Grid grid() const;
  Program& compile(const std::string& measure) const;

  PairsProblem problem_;
  int side_;
  int each_x_;
  int each_y_;
  Index span_;
};

}  // namespace gpufuse
