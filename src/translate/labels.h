// Names and levels that the device computes, as those of table(x) are.
#pragma once

#include "translate/selection.h"

namespace gpufuse::translate {

// Each label is an element of `keys`: text with known levels, or a number as R would write it.
struct ComputedLabels {
  Value keys;
  Text block;  // they hold only inside the block of code that made them
};

// Labels from text, a factor or numbers. They are merely unknown if the device could not use them.
Labels computed_labels(Code& code, const Value& keys);
// The keys of known or computed labels.
std::optional<Value> keys_of_labels(Code& code, const Labels& labels);
// Labels as text, or NULL. Refuses unknown ones.
Value text_of_labels(Code& code, const Labels& labels);
// Whether `x` is text whose levels are computed. Equal text need not then have equal codes.
inline bool has_computed_text(const Value& x) { return x.is_text() && x.layout.levels.computed; }
// The keys of the elements of text or a factor, if its levels are known or computed.
std::optional<Value> keys_of_elements(Code& code, const Value& x);
// as.numeric() of keys that are numbers. The call gives up on one that R's text would round.
Value written_numbers(Code& code, const Value& keys);
// The labels of the selected elements.
Labels selected_labels(Code& code, const Selection& selection, const Labels& all);
// == or != where a side has computed levels.
Value compared_by_keys(Call& call, const std::vector<Value>& sides);
// For each element of text, its position from 0 among the labels, or -1.
Value positions_among(Code& code, const Value& text, const Labels& labels);

}  // namespace gpufuse::translate
