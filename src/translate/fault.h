// How a call on the device gives up, and what it may use before it must.
#pragma once

#include "translate/hints.h"

namespace gpufuse::translate {

// Why a function is refused or a call gives up, in the user's terms.
struct Reason {
  const Syntax* construct = nullptr;  // the user's innermost expression
  Text helper;                        // the user's function that it is in; or empty
  Text cause;
  Text cure;  // may be empty

  // " in `x[i]`, in `helper()`", or as much of that as is known.
  Text where() const;
  Text refusal() const;
  Text giving_up() const;
};

// A check at which a call on the device gives up.
struct Fault {
  enum class Kind {
    check,    // only R can go on, unless it has a `place` whose `fact` may spare the check
    fact,     // cured by a translation that knows `fact` of `place`
    scratch,  // this and the rest are cured by a larger Budget
    steps,
    width
  };
  Kind kind;
  Reason reason;
  int place = 0;
  Fact fact{};
};

// The different warnings of R's own functions that a call can note. At any other it gives up.
inline constexpr int kWarningKinds = 4;

// What one call may use. It starts small, and grows when a call gives up for lack of it.
struct Budget {
  int capacity = 0;  // cells of scratch
  int steps = 0;     // turns of loops
  int width = 1;     // the length that the result must have
};

inline bool is_too_large(const Declined& refusal) {
  return Text(refusal.what()).find("too large to compile") != Text::npos;
}

// A call on the device gave up where R raises an error, or does something that the device cannot.
// Repeating that call in R tells which.
class GaveUp : public Declined {
 public:
  explicit GaveUp(const Text& reason, Index item = 0) : Declined(reason), item(item) {}
  Index item;
};

}  // namespace gpufuse::translate
