// Where C++ meets R: exceptions become conditions, and R's jumps become exceptions.
#pragma once

#include <Rcpp/Lightest>

#include <string>

#include "backend/error.h"

namespace gpufuse {

// Runs `body`, then raises its exception or the pending warnings as R conditions, once no C++
// object is left on the stack.
SEXP run_at_edge(SEXP (*body)(void*), void* data);

template <typename Body>
SEXP at_edge(Body body) {
  return run_at_edge([](void* data) { return (*static_cast<Body*>(data))(); }, &body);
}

// Runs calls to R that may jump, so that C++ destructors still run.
template <typename Body>
SEXP unwinding(Body body) {
  return Rcpp::unwindProtect([](void* data) -> SEXP { return (*static_cast<Body*>(data))(); },
                             &body);
}

// Raised on the way back to R. For the warnings of kernels, see warnings.h.
void warn(std::string message);

// Evaluates a call in the package's namespace.
SEXP eval_in_package(SEXP call);

}  // namespace gpufuse
