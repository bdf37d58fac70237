// Making consecutive turns of a loop in R, inside with_gpu(). R's jumps pass through these, so they
// are routines for .External2() and not exports. R/scope-loops-turns.R describes their data.
#pragma once

#include "bridge/edge.h"

namespace gpufuse::turns {

// The turns of sapply() and its kin. Returns a list of their values.
SEXP run_calls(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// The turns of a `for` loop.
SEXP run_body(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// The first step of each such turn, if the loop draws.
SEXP start_turn(SEXP call, SEXP op, SEXP arguments, SEXP frame);

}  // namespace gpufuse::turns
