// What Slot and Items share: finding the Shape that holds some values, and describing a stored one.
//
// A list's parts and a value's other attributes are its children. Each has a key, and a place and
// a Shape of its own.
#pragma once

#include "translate/store.h"

namespace gpufuse::translate {

int child_place(Code& code, int place, const Text& key);
// The children that are stored at a place. Those that `value` lacks are null.
std::vector<std::pair<Text, const Value*>> stored_children(Code& code, int place,
                                                           const Value* value);

// The value, with those of its deferred children forced that are to be stored.
Value prepared(Code& code, int place, Value value);
// Widens the Shape at a place to hold a prepared value. True if code that has been written for the
// old Shape is now wrong.
bool widen(Code& code, int place, const Value& value);

// The numbers that describe a value and that its Shape leaves to the device, the length first.
std::vector<Text> header_of(const Shape& shape, Value value);
// The elements as they are stored.
Value contents_of(Code& code, const Shape& shape, const Value& value);

// How to read a stored value. These are called in this order.
struct Reader {
  std::function<Text()> next_in_header;
  std::function<Value(const Extent& length)> contents;  // of numbers, or of a list with items
  std::function<Value(const Text& key)> child;
};
Value restored(Code& code, int place, const Reader& reader);

}  // namespace gpufuse::translate
