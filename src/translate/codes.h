// Factors, and text that is chosen while the code runs. Both are codes, from 1, for known levels.
#pragma once

#include "translate/builtin.h"

namespace gpufuse::translate {

// table[codes], and NA for an NA.
Value looked_up(Code& code, const Value& codes, const Value& table);
// For each element of x, the number that `update` leaves after it has seen each of a table.
using Update =
    std::function<Text(const Text& found, const Text& own, const Text& k, const Text& other)>;
Value searched(Code& code, const Value& x, const Value& given, const Text& start,
               const Update& update);

// Adds those of `more` that are new.
void add_levels(std::vector<Text>& levels, const std::vector<Text>& more);
// Refuses a value whose levels only the device could know.
const std::vector<Text>& levels_of(Code& code, const Value& x);
// Strings as codes. Other values pass as they are.
Value coded(Code& code, const Value& x);
Value with_levels(Value codes, std::vector<Text> classes, std::vector<Text> levels);
// Gives codes the class and levels of `model`, if it has any. Text that is known becomes strings.
Value with_levels_of(Value codes, const Value& model);
// as.character() of a factor, with the names.
Value as_text(const Value& x);
// The places of the elements of text or a factor among `levels`, as plain integers.
Value recoded(Code& code, const Value& x, const std::vector<Text>& levels,
              double otherwise = na_real());
// Turns text or factors into plain codes for the same levels, and returns a model with those.
Value with_common_levels(Code& code, std::vector<Value>& values);
// as.numeric() of text.
Value numbers_in_text(Call& call, const Value& x);
// Names or levels from text or numbers, which must be `count` in number unless they are NULL.
Labels labels_from(Call& call, const Value& given, const Extent& count);

}  // namespace gpufuse::translate
