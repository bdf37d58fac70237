// Small pieces of R's byte code, which let with_gpu() take part in an evaluation unseen.
//
// Byte code carries the source that it stands for. That source is what substitute(), body(),
// sys.call() and error messages show, whatever the instructions do.
#pragma once

#include "bridge/edge.h"

namespace gpufuse::scope {

// A routine for .External2(). The second cell of `arguments` holds the datum.
using Routine = SEXP (*)(SEXP call, SEXP op, SEXP arguments, SEXP frame);

// An external pointer by which R code can call the routine. It is never collected.
SEXP address_of(Routine routine);
// An ordinary call of the routine at `address`.
SEXP routine_call(SEXP address, SEXP datum);

// Code that shows as `source` and calls a routine. Saving clears the address, and the code then
// evaluates `source` itself.
SEXP make_thunk(SEXP source, SEXP address, SEXP datum);

// Code that makes `call` of the closure that the call `callee` returns. Its promises get the code
// in the list `arguments`, except for `...` and gaps.
SEXP make_call(SEXP call, SEXP callee, SEXP arguments);

// Code for a call of a special primitive, whose errors name the call that compiled code's would.
SEXP make_special_call(SEXP call);

// A closure like `f`, with this body and perhaps these parameters.
SEXP with_body(SEXP f, SEXP body, SEXP parameters = nullptr);

}  // namespace gpufuse::scope
