// Reductions inside a compiled function, through the accumulators that arrays use.
#pragma once

#include "translate/vector.h"

namespace gpufuse::translate {

// A variable that holds an accumulator (algorithms/reduce/accumulator.h), and counts its elements.
class Accumulator {
 public:
  // Elements are converted to `operand`. `options` are the further arguments of the accumulator's
  // add(), each after a comma.
  Accumulator(Code& code, Text name, Type operand = Type::float64, Text options = "");
  // For values of `type`, whose result is "total". Integers are summed exactly.
  static Accumulator sum(Code& code, Type type);

  // `na_rm` is a condition. A team shares the loop over a long vector.
  void add(const Value& values, const Text& na_rm = "0");
  void add_element(const Text& element, Type type, const Text& na_rm = "0");
  // A double from the accumulator's function of this name. `arguments` are as `options`.
  Text result(const Text& function, const Text& arguments = "") const;
  const Text& variable() const { return variable_; }
  const Text& count() const { return count_; }

 private:
  void add_at(const Value& values, const Text& i, const Text& na_rm);

  Code& code_;
  Text name_;
  Type operand_;
  Text options_;
  Text variable_;
  Text count_;
};

// Gives up if any element of a logical vector is TRUE.
void require_none(Code& code, const Value& tests, const Text& what);

}  // namespace gpufuse::translate
