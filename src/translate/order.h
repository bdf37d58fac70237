// Order statistics, on which the median, quantiles and trimmed means rest.
#pragma once

#include "translate/store.h"

namespace gpufuse::translate {

// A vector's elements as doubles in ascending order. Missing values come last, and ties keep their
// order.
class Sorted {
 public:
  // `decreasing` is a condition under which the keys are negated.
  Sorted(Code& code, const Value& x, const Text& decreasing = "0");

  // `place` counts from 0, and a position in `x` from 1.
  Text key(const Text& place) const;
  Text position(const Text& place) const { return positions_->get(place); }
  // How many elements come before a key that is at `position`.
  Text count_before(const Text& key, const Text& position) const;

 private:
  Code& code_;
  Extent length_;
  std::shared_ptr<Store> keys_;
  std::shared_ptr<Store> positions_;
};

// The length of x, less its missing values if the condition `na_rm` holds.
Text count_of(Code& code, const Value& x, const Text& na_rm);
// A matrix of doubles with a column for each rank: the value of that rank, and of the next. A rank
// that no value has gives NA, and so do all if a value is missing, unless `na_rm` holds.
Value order_statistics(Code& code, const Value& x, const Value& ranks, const Text& na_rm);
// mean(x, trim), for `trim` above 0.
Value trimmed_mean(Code& code, const Value& x, double trim, const Text& na_rm);

}  // namespace gpufuse::translate
