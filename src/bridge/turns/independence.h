// Whether the syntax of a `for` loop shows that no turn uses what another has assigned.
//
// Each variable that the body assigns must be a temporary, which every turn assigns before it reads
// it, or a result, which a turn reads and writes only at its own position. The caller must still
// check that the positions differ, and that no function which the body calls reads these variables.
#pragma once

#include <string>

#include "bridge/turns/usage.h"

namespace gpufuse::turns {

// A variable such as `out` in `out[i] <- `, or one of its elements such as `d$y` in `d$y[i] <- `.
struct Filled {
  SEXP variable;
  SEXP field = nullptr;  // a symbol
  // The subscript that gives a turn's position, such as `i - 1`. It is number `side` of `rank`,
  // counting from 0.
  SEXP position = nullptr;
  int side = 0;
  int rank = 0;
  bool is_read = false;
};

struct Independence {
  // Why the turns may depend on each other. Empty if they do not.
  std::string reason;
  std::vector<Filled> results;
  // Of the body, in which the loop's variable counts as assigned.
  std::shared_ptr<const Usage> usage;
  // Whether the body reads the length or the dimensions of a result.
  bool reads_shape = false;
};

std::shared_ptr<const Independence> independence_of(SEXP loop);

}  // namespace gpufuse::turns
