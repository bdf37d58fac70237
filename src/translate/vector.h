// Building and consuming lazy vectors.
#pragma once

#include "translate/code.h"

namespace gpufuse::translate {

using Sources = std::vector<const Value*>;

// A vector without attributes, whose elements come from `sources` at a further `cost`.
Value lazy(Code& code, Type type, const Extent& length, const Sources& sources, int cost,
           Element element);
// The same with the type of `from`, whose elements it rearranges.
Value rearranged(Code& code, const Value& from, const Extent& length, Element element,
                 const Sources& others = {});
Value constants(Code& code, Type type, std::vector<double> values);
// first, first + step ..., as integers. `step` is 1 or -1.
Value run_of(Code& code, const Text& first, const Text& step, const Extent& length);
// For a length of 1 these compute the element now, so the result is not always lazy.
void set_cell(Code& code, Value& matrix, Cell cell);
Value matrix_of(Code& code, Type type, const Extent& rows, const Extent& cols,
                const Sources& sources, int cost, const Cell& cell);

// Refuses anything but numbers. NULL becomes an empty vector.
Value numbers(Code& code, const Value& value);
// Keeps the attributes.
Value converted(Code& code, const Value& value, Type type);
// The one element of a value, as `type`.
Text only_element(Code& code, const Value& value, Type type);
// A length that the user gave.
Extent as_extent(Code& code, const Value& value);
// Whether a condition is TRUE, as an `if` asks. It is "0" or "1" where that is known.
Text condition(Code& code, const Value& value);
Text is_missing(const Text& element, Type type);
void require_matrix(Code& code, const Value& value);
void require_equal(Code& code, const Extent& a, const Extent& b, const Text& what);

Extent sum_of(Code& code, const Extent& a, const Extent& b);
Extent product_of(Code& code, const Extent& a, const Extent& b);
// Position i in a vector of length `from`, repeated to length `to`.
Text recycled(Code& code, const Text& i, const Extent& from, const Extent& to);
// The widest type of these and of `least`, and a Value::runtime_type if R's may be narrower.
std::pair<Type, Text> common_type(Code& code, const Sources& values, Type least = Type::logical);

}  // namespace gpufuse::translate
