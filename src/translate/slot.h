// Storage for values of any kind.
#pragma once

#include "translate/store.h"

namespace gpufuse::translate {

// The items of a list that is written at computed positions. They share one Shape. Each is a
// record in one heap: its size, its header, its elements and then its children.
class Items : public std::enable_shared_from_this<Items> {
 public:
  Items(Code& code, int place, bool is_variable = false, bool is_nonlocal = false);

  // Starts again with so many NULLs.
  void reset(const Extent& length);
  void lengthen(const Text& from, const Extent& to);
  void set(const Text& i, const Value& value);
  // Sets the items from `start` on to those of a list.
  void set_all(const Text& start, const Value& list);
  // The list, which is valid until the next change().
  Value view(const Extent& length);
  void change();

 private:
  Extent size_of(int place, const Value* value);
  void write(int place, const Value* value, const Text& cursor);
  Value read(int place, const Value& heap, Text& cursor);

  Code& code_;
  int place_;
  std::shared_ptr<Store> starts_;  // of the records; -1 for an item that has none
  std::shared_ptr<Store> heap_;
  Text used_;
};

// Holds a value that reaches one point by several paths, or that is changed in place.
class Slot {
 public:
  Slot(Code& code, int place, bool is_nonlocal = false);

  bool has_shape() const { return shape_.is_set; }
  // Restarts the translation if the slot must first be widened to hold such a value.
  void admit(const Value& value);
  void store(const Value& value);
  Value load();
  // Ends the validity of vectors loaded so far.
  void change();

  // Prepares to write elements of `value` in place, and returns the store.
  Store& open_for(const Value& value);
  // Lengthens with NA to at least `length`, or gives up if the slot cannot grow.
  void extend(const Extent& length);
  // The slot of a list's part, if the list has that on every path. Otherwise null.
  Slot* open_part(Index i);
  // list[[position + 1]] <- value
  void store_item(const Text& position, const Value& value);

 private:
  void create();
  Slot& child(const Text& key);
  void write(const Value* value);
  void write_header(const Value& value);
  bool append(const Value& value);
  bool is_by_rows() const;
  bool may_grow(const Extent& length) const;

  Code& code_;
  int place_;
  bool is_nonlocal_;
  Shape& shape_;
  bool is_created_ = false;
  std::vector<Text> header_;  // the device's variables for header_of()
  std::shared_ptr<Store> store_;
  std::set<Text> views_;  // the Value::id of each load since the last change
  std::shared_ptr<Items> items_;
  std::map<Text, std::unique_ptr<Slot>> children_;
};

}  // namespace gpufuse::translate
