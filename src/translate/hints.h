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

struct Restart {};

// Covers every value that a Slot must hold. Extents and conditions without code vary.
struct Shape {
  bool is_set = false;
  Value::Kind kind = Value::Kind::null;
  Type type = Type::logical;
  bool mixed = false;
  bool maybe_null = false;
  bool is_counter = false;
  Extent length;
  Layout layout;
  std::vector<Text> strings;
};

class Hints {
 public:
  // A number for a place in the inlined program, which is the same in every pass.
  int place(int parent, const void* syntax, const Text& name = "") {
    return places_.try_emplace({parent, syntax, name}, places_.size() + 1).first->second;
  }

  bool holds(int place, const char* fact) const { return facts_.count({place, fact}) > 0; }
  // Restarts, unless the fact is known.
  void need(int place, const char* fact) {
    if (facts_.insert({place, fact}).second) throw Restart();
  }

  Shape& shape(int place) { return shapes_[place]; }
  // The arguments to evaluate before a branch or loop that uses them.
  std::set<int>& forced_before(int region) { return forced_[region]; }

  // In all passes.
  Index statements = 0;
  Index work = 0;  // expressions evaluated, weighted by the size of their values

 private:
  std::map<std::tuple<int, const void*, Text>, int> places_;
  std::set<std::pair<int, Text>> facts_;
  std::map<int, Shape> shapes_;
  std::map<int, std::set<int>> forced_;
};

}  // namespace gpufuse::translate
