// What the turns of a loop may do, through all the functions that they reach.
//
// The answer depends on the code and on the functions that its names lead to, and never on the
// device or on the size of the data. It decides where a loop's random numbers come from.
#pragma once

#include <string>

#include "bridge/turns/usage.h"

namespace gpufuse::turns {

struct Effects {
  // Why a turn may have side effects, or depend on another. Empty if it calls only functions that
  // have a compiled form.
  std::string reason;
  bool draws = false;
  // Whether it draws inside a loop that could be compiled by itself.
  bool draws_in_loop = false;
  // Whether it reaches a function that reads its arguments' expressions, as subset() does.
  bool quotes = false;
};

// The variables that a `for` loop assigns in its frame. Only its own body may use them.
struct LoopVariables {
  SEXP frame = nullptr;
  Symbols names;
};

// Reading a variable may evaluate an argument sooner than R would. So data are read only if the
// code draws or may call a function that they hold, unless `reads_data` is set.
Effects effects_of(const Usage& code, SEXP environment, bool reads_data,
                   const LoopVariables& loop = {});

}  // namespace gpufuse::turns
