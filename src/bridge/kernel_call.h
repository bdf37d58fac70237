// Calls of users' kernels with R's values.
#pragma once

#include "bridge/array.h"
#include "kernels/user_kernel.h"

namespace gpufuse {

// An external pointer that carries the source, so that it still works after readRDS().
SEXP make_kernel_handle(const std::string& source, const std::string& name);
kernels::UserKernel& kernel_of(SEXP handle);

// Returns a list like `arguments`, with each output's result and otherwise NULL. `global` and
// `local` may be NULL. An array flagged in `disposable` may be overwritten in place.
SEXP call_kernel(const kernels::CompiledKernel& kernel, SEXP arguments, SEXP global, SEXP local,
                 const int* disposable = nullptr);

}  // namespace gpufuse
