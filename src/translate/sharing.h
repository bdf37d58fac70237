// What the translator learns about how several work-items could share one call.
#pragma once

#include "translate/layout.h"

namespace gpufuse::translate {

// inst/kernels/translate/team.cl says how they do it.
struct Sharing {
  std::vector<Extent> shared_loops;  // the length of each loop that a team divides
  std::vector<Extent> serial_loops;  // and of each long one with nothing to divide
  bool forbids_team = false;         // it writes a long vector one element at a time
  bool writes_in_step = false;       // it does so only to a small matrix, between barriers
  bool team_needs_scratch = false;
  bool sorts = false;  // or selects from a long vector
  int reductions = 0;
  int merges = 0;  // a reduction may have several accumulators
  bool reduces_in_loop = false;
};

}  // namespace gpufuse::translate
