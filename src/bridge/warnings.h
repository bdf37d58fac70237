// Raising the warnings of kernels to the handlers that were active when the work was asked for.
// R/core-warnings.R plans when that happens.
#pragma once

#include "bridge/edge.h"
#include "memory/warnings.h"

namespace gpufuse {

// Lives as long as a call from R. If the call fails, its warnings are dropped.
class CallWarnings final : public Resource {
 public:
  CallWarnings();
  ~CallWarnings() override;

  // Notes where the call came from, if it may yet warn. Returns R code that raises the warnings
  // that are due, or null. `own` is code that raises those the host has found in the call, or NULL.
  SEXP finish(SEXP own);

 private:
  WarningSourcePtr outer_;
};

// Finds the remaining warnings for the calling handlers of frames from number `depth` on.
void find_warnings_from(int depth);
// After an interrupt, such a search must not start the same long work again.
void abandon_searches();

}  // namespace gpufuse
