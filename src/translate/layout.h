// Lengths and attributes, as far as they are known while translating.
#pragma once

#include <climits>

#include "translate/object.h"

namespace gpufuse::translate {

using Text = std::string;

// Lengths up to this are written into the source, and such vectors may live in registers.
inline constexpr Index kShort = 64;

// A length, as device code. Two with the same code are equal.
struct Extent {
  Text code = "0";
  Index known = 0;        // its value, or -1 if that is not known now
  Index most = 0;         // an upper bound
  bool invariant = true;  // a constant or a kernel parameter
  Index parameter = -1;   // its place in CapturedObjects::lengths, if it is a kernel parameter

  static Extent of(Index n) { return {std::to_string(n), n, n, true}; }
  static Extent varying(Text code, Index most = INT_MAX) {
    return {std::move(code), -1, std::min<Index>(most, INT_MAX), false};
  }
  bool operator==(const Extent& other) const { return code == other.code; }
  bool operator!=(const Extent& other) const { return code != other.code; }
  // Parameters stand only for lengths above kShort.
  bool may_be(Index n) const { return known >= 0 ? known == n : !invariant || n > kShort; }
};

struct Value;
using ValuePtr = std::shared_ptr<const Value>;

// A value's attributes. Lengths may vary while the code runs, but nothing else here does.
struct Layout {
  Text is_matrix = "0";  // a condition on the device
  Extent rows;
  Extent cols;
  Labels names;
  Labels row_names;
  Labels col_names;

  std::vector<Text> classes{};
  Labels levels{};  // of a factor, whose numbers are the codes
  // Other attributes, such as `tsp`.
  std::vector<std::pair<Text, ValuePtr>> extra{};

  bool inherits(const Text& name) const {
    return std::find(classes.begin(), classes.end(), name) != classes.end();
  }
};

}  // namespace gpufuse::translate
