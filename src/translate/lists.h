// Lists. One with `parts` may be shorter than they are on some paths, and then has a varying
// length.
#pragma once

#include "translate/selection.h"

namespace gpufuse::translate {

// A value whose code is written where it is first needed in a block. What `compute` holds must not
// depend on a variable that may change.
Value deferred(Code& code, std::function<Value()> compute);
Value item_list(int place, const Extent& length, std::function<Value(const Text& i)> at);
// Whether a list's items are all made by one piece of code, and are best visited in a loop.
inline bool has_like_items(const Value& list) {
  return list.items && (list.object < 0 || (list.length.known > kShort && !list.is_frame()));
}

// Gives up unless a list has all its parts. Other values pass as they are.
Value complete(Code& code, Value list);
// The same list with `parts`, which may be deferred.
Value opened(Code& code, Value list);
// The same list with `items`.
Value indexed(Code& code, Value list);
// The attributes of `list` on other parts.
Value with_parts(Value list, std::vector<Value> parts, Labels names);
Value part_of(Code& code, const Value& list, Index i);
std::vector<Value> parts_of(Code& code, const Value& list);
// The part at a computed position, by a test for each.
Value chosen_part(Code& code, const Value& list, const Text& position);
// Changes each part. One that is deferred stays so.
Value each_part(Code& code, const Value& list, const std::function<Value(const Value&)>& change);

// Where a name or a number is in a list, or -1 if it is not. Empty if only the device can tell.
std::optional<Index> known_position(Translator& translator, const Value& list, const Value& key);
// The same as device code, for a key that is computed.
Text computed_position(Code& code, const Value& list, const Value& key, Bounds bounds);
// list[[key]] and list[i]
Value list_subscript(Translator& translator, const Value& list, const Value& key);
Value sublist(Code& code, const Value& list, const std::vector<ValuePtr>& subscripts);
// The list after list[[key]] <- value, for a key with a known position.
Value with_part(Translator& translator, const Value& list, const Value& key, const Value& value);
// c() of lists, without the names.
Value joined_lists(Code& code, const std::vector<Value>& lists);
// What a `for` runs over, for element_of().
Value loop_sequence(Code& code, const Value& x);

// For a list with like items: unlist() and do.call(cbind, list) or rbind.
Value flattened(Code& code, const Value& list, const std::function<Value(const Value&)>& piece_of);
Value stacked(Code& code, const Value& list, bool by_row);

}  // namespace gpufuse::translate
