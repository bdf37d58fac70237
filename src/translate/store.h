// Memory for the vectors and variables of one call on the device.
#pragma once

#include "translate/vector.h"

namespace gpufuse::translate {

// The most elements of a matrix that products and solve() keep in private memory.
inline constexpr Index kSmallMatrix = 256;

// Elements in a private array if they are certainly few, and otherwise in the call's scratch.
class Store : public std::enable_shared_from_this<Store> {
 public:
  Store(Code& code, Type type, Index most, Index most_private = kShort);

  // Makes room, and keeps the first `kept` elements.
  void reserve(const Extent& length, const Text& kept = "0");
  // A team has one scratch for all its work-items, so they set a cell there in step.
  // That is slow, and a function that does it to a long vector gets no team.
  void set(const Text& i, const Text& element);
  // The same where the caller keeps a team's work-items from racing, as shared_writes() does.
  void put(const Text& i, const Text& element);
  Text get(const Text& i) const;
  // Sets all elements, converting them.
  void fill(const Value& value);
  // The elements as a vector, which is valid until the next change().
  Value view(const Extent& length);
  void change() { ++version_; }
  const Text& name() const { return name_; }
  bool in_scratch() const { return in_scratch_; }

  bool is_variable = false;
  bool is_nonlocal = false;  // see Fact::is_nonlocal

 private:
  Text cell(const Text& i) const;

  Code& code_;
  Type type_;
  bool is_small_;
  bool in_scratch_;
  Text name_;
  int version_ = 0;
};

// Whether a value reads a variable that another function assigns to.
bool reads_nonlocal(const Value& value);
// A copy that is cheap to read and never changes.
Value materialised(Code& code, const Value& value);
// The value, copied if it depends on a variable that may change.
Value snapshot(Code& code, const Value& value);
// For a value that may be read many times: copies it if that is cheaper than computing it again.
Value stored_if_costly(Code& code, const Value& value);

// The same as materialised(), for a list.
Value copy_of_list(Code& code, const Value& list);

}  // namespace gpufuse::translate
