// The accumulators of inst/kernels/accumulators/, which serve arrays and compiled functions alike.
//
// The accumulator "integer_sum" is the file integer-sum.cl. It defines the type IntegerSum, of at
// most 64 bytes, and functions that read results from it, and these:
//
//   IntegerSum integer_sum_empty(void)
//   IntegerSum integer_sum_add(IntegerSum acc, ...)            takes one element
//   IntegerSum integer_sum_merge(IntegerSum a, IntegerSum b)   in no promised order of elements
#pragma once

#include "algorithms/reduce/reduce.h"

namespace gpufuse {

std::string accumulator_file(std::string name);
std::string accumulator_type(const std::string& name);

// `operands` are the further arguments of the accumulator's add(). They may use `values.v0`,
// `values.v1` ..., and `position`, which counts from 0 among the elements reduced together. Each
// output is an expression of `acc`, of `count`, the number of those elements, and of out[0].
Reducer make_reducer(const std::string& name, const std::string& operands, Type result,
                     const std::vector<std::string>& outputs, const std::string& definitions = "");

}  // namespace gpufuse
