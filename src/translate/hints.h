// What earlier passes over a function found out.
//
// A pass assumes the cheapest case everywhere: that a variable needs no storage, that its type
// never changes, and so on. When that proves wrong, it records why and the translation restarts.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "translate/value.h"

namespace gpufuse::translate {

// How often a function may be running already when it is called. R makes a deeper call.
inline constexpr int kMaxRecursion = 32;

struct Restart {};

enum class Fact {
  draws,            // an argument: evaluating it draws random numbers
  stays_in_place,   // an argument: it cannot be evaluated before the branch or loop that uses it
  is_watched,       // an argument: it is used where a handler would catch its warnings
  returns_early,    // a call: it has a return() inside a branch or loop
  needs_slot,       // a variable: it is read where several assignments can reach
  is_nonlocal,      // a variable: another function assigns to it, as with `<<-`
  starts_outside,   // a variable: a loop reads it from an outer scope before assigning it
  is_reread,        // a long random draw: it is read in many passes
  needs_positions,  // a logical subscript: the positions of its TRUEs must be stored
  is_read,          // a deferred part of a list in a Slot: it is read, so it must be stored
  grows,            // a Slot: an assignment goes beyond its end
  holds_null,       // a list of computed length: an item is read that has not been assigned
  exceeds_bound,    // a subscript: its Value::at_most is beyond the end
  changes_shape,    // an operand: it is a matrix on some paths and a vector on others
  is_unusual,       // a check: what was taken for granted there does not always hold
  unrolls,          // a short loop: it compiles only if each turn is written out
  grows_by_rows,    // a Slot: rbind() adds to it, so its rows are stored one after another
  is_written,       // a Slot: its elements change in place
};

// What all the values that a Slot holds have in common. An extent or a condition whose code is
// empty differs between them, and gets a device variable.
struct Shape {
  bool is_set = false;
  Value::Kind kind = Value::Kind::null;
  Type type = Type::logical;
  bool mixed = false;  // whether R's type differs between them
  bool maybe_null = false;
  bool never_na = false;
  Extent length;
  Layout layout;
  std::vector<Text> strings;
  // Of a list: the most parts that it has, each with a Shape of its own. With `has_items`, all
  // share one Shape instead.
  Index parts = 0;
  bool has_items = false;
  bool is_skipped = false;  // a part that is not stored until Fact::is_read holds
};

class Hints {
 public:
  // A number for a place in the inlined program, which is the same in every pass.
  int place(int parent, const void* syntax, const Text& name = "") {
    return places_.try_emplace({parent, syntax, name}, places_.size() + 1).first->second;
  }

  bool holds(int place, Fact fact) const { return facts_.count({place, fact}) > 0; }
  // False if the fact was known.
  bool learn(int place, Fact fact) { return facts_.insert({place, fact}).second; }
  // Restarts, unless the fact is known.
  void need(int place, Fact fact) {
    if (learn(place, fact)) throw Restart();
  }

  Shape& shape(int place) { return shapes_[place]; }
  // The arguments to evaluate before a branch or loop that uses them.
  std::vector<int>& forced_before(int region) { return forced_[region]; }
  // Syntax that stands for `original`. It is made once, since places go by address.
  const Syntax& rewritten(const Syntax* original, const std::function<Syntax()>& make) {
    std::shared_ptr<const Syntax>& kept = rewritten_[original];
    if (!kept) kept = std::make_shared<const Syntax>(make());
    return *kept;
  }

  // Why the first loop that is written out did not compile as a loop.
  Text refusal_of_loop;
  int recursion_depth = kMaxRecursion;

  // In all passes.
  Index statements = 0;
  Index work = 0;  // expressions evaluated, weighted by the size of their values

 private:
  std::map<std::tuple<int, const void*, Text>, int> places_;
  std::set<std::pair<int, Fact>> facts_;
  std::map<int, Shape> shapes_;
  std::map<int, std::vector<int>> forced_;
  std::map<const Syntax*, std::shared_ptr<const Syntax>> rewritten_;
};

}  // namespace gpufuse::translate
