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
  // For an accumulator of pairs. The vectors have the same length.
  void add_pairs(const Value& x, const Value& y);
  void add_element(const Text& element, Type type, const Text& na_rm = "0");

  // Writes the additions for element i to accumulators that stand for `totals`.
  using Turn = std::function<void(std::vector<Accumulator>& totals, const Text& i)>;
  // One loop that feeds several accumulators. See GF_SHARED_LOOP for `batch`.
  static void add_each(std::vector<Accumulator> totals, const Extent& length, const Turn& turn,
                       const char* batch = "1");

  // A double from the accumulator's function of this name. `arguments` are as `options`.
  Text result(const Text& function, const Text& arguments = "") const;
  const Text& variable() const { return variable_; }
  const Text& count() const { return count_; }
  // Gives each work-item of a team the merged accumulators of all, and the fault of any.
  void merge_team();

 private:
  void add_operands(const Text& test, const Text& operands);
  void add_batch(const Value& values, const Text& first, const Text& na_rm);

  Code& code_;
  Text name_;
  Type operand_;
  Text options_;
  Text variable_;
  Text count_;
};

// The condition that no element of a logical vector is TRUE.
Text has_none(Code& code, const Value& tests);
// Gives up unless that holds.
void require_none(Code& code, const Value& tests, const Text& what);

// A loop in which each turn writes cells of scratch, with Store::put(), that no other turn reads or
// writes. A team shares it.
void shared_writes(Code& code, const Extent& count, const std::function<void(const Text& i)>& turn);

}  // namespace gpufuse::translate
