// Dimensions and other attributes.
#pragma once

#include "translate/selection.h"

namespace gpufuse::translate {

// Of a matrix or another array; none for a vector.
std::vector<Side> sides_of(Code& code, const Value& x);
// The same elements as an array with these sides, and no other attributes.
Value with_sides(Value x, const std::vector<Side>& sides, const Labels& side_names = {});
// The same, but sides of length 1 are dropped. The names of the sides are those of x.
Value without_single_sides(Code& code, const Value& x, const std::vector<Side>& sides);
Extent size_of(Code& code, const std::vector<Side>& sides);
// The distance between neighbours along each side.
std::vector<Text> strides_of(const std::vector<Side>& sides);

// x[i, j, k], as positions in the vector and as an array.
Selection select_in_array(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts);
Value array_part(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts, bool drops);

// `names` must have been checked against the length.
Value with_names(Code& code, Value x, const Labels& names);
Value with_dimnames(Call& call, Value x, const Value& given);
Value with_dimensions(Code& code, const Value& x, const Value& sizes);
// attr(x, name), for a name that has no field of its own in Layout.
Value attribute_of(Call& call, const Value& x, const Text& name);

}  // namespace gpufuse::translate
