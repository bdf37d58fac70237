// Subscripts: what they select, and the parts of vectors and lists that they read.
#pragma once

#include "translate/builtin.h"

namespace gpufuse::translate {

enum class Bounds {
  loose,    // reading a vector: NA and positions beyond the end give NA
  strict,   // a matrix, or `[[`: the call gives up on those
  growing,  // assigning to a vector: NA gives up, and positions beyond the end lengthen it
};

struct Selection {
  Value positions;      // integers from 0, and -1 for NA
  bool inside = false;  // none is NA or beyond the end
  bool is_all = false;
  Extent reach;   // with Bounds::growing, a length that holds every position
  ValuePtr mask;  // a logical subscript, at full length
  Labels names;   // those that chose the elements, where only the device finds their positions

  const Extent& length() const { return positions.length; }
  Labels labels(const Labels& all) const;
};

// A null `subscript` is the gap in `x[, 1]`.
Selection select(Code& code, const Value* subscript, const Extent& extent, const Labels& labels,
                 Bounds bounds);
// The places at which a mask is TRUE, and with `keeps_na` those at which it is NA.
Selection select_where(Code& code, const Value& mask, bool keeps_na);
// The subscripts of `x[i]` or `x[i, j]`, as positions in the vector.
Selection select_elements(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts,
                          Bounds bounds);
std::vector<ValuePtr> subscripts_of(Translator& translator, const ArgumentList& arguments);

// Refuses subscripts that `[[` does not take.
void check_single_subscripts(Code& code, const std::vector<ValuePtr>& subscripts);
// The selected elements, without attributes.
Value gathered(Code& code, const Value& x, const Selection& selection);
// x[i], x[i, j] and so on, of numbers, text or a factor.
Value vector_part(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts, bool drops);

}  // namespace gpufuse::translate
