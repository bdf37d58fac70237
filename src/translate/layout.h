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

// One dimension of an array.
struct Side {
  Extent extent;
  Labels labels;
};

// The class of text that is chosen while the code runs. It is held as a factor is.
inline constexpr const char* kTextClass = "character";

// A value's attributes. Lengths may vary while the code runs, but nothing else here does.
struct Layout {
  Text is_matrix = "0";  // a condition on the device
  Extent rows;
  Extent cols;
  Labels names;
  Labels row_names;
  Labels col_names;

  // Of an array that is not a matrix; read them with sides_of(). With one side, `names` and the
  // value's length describe it.
  std::vector<Side> sides{};
  Labels side_names{};  // names(dimnames(x))
  // On some paths it is a table or has one side. That changes no number, so only what would show
  // the difference is refused.
  bool maybe_table = false;

  std::vector<Text> classes{};
  Labels levels{};  // of a factor, whose numbers are the codes
  Extent level_count{};
  // Other attributes, such as `tsp`. Some operations drop these where R keeps them, so one that is
  // not here may yet exist.
  std::vector<std::pair<Text, ValuePtr>> extra{};
  int captured = -1;  // the captured object whose other attributes it has too

  bool inherits(const Text& name) const {
    return std::find(classes.begin(), classes.end(), name) != classes.end();
  }
  // Null if it is not in `extra`.
  ValuePtr attribute(const Text& name) const {
    for (const auto& [key, value] : extra) {
      if (key == name) return value;
    }
    return nullptr;
  }
  // Whether it has no attributes but those of a vector or a matrix.
  bool is_plain() const {
    return classes.empty() && extra.empty() && sides.empty() && !maybe_table;
  }
};

}  // namespace gpufuse::translate
