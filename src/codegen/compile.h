// Compiling new kernels: side by side, and in two tiers where someone is waiting for many.
//
// A draft is a program that was compiled with less optimisation, in under half the time. It gives
// the same results. It stands in for the optimised program while another thread compiles that.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"

namespace gpufuse {

// The programs of these full sources, for the current device. Each is counted, and saved in the
// disk cache. `portable` is false for a user's kernel, which gets no draft.
std::vector<std::unique_ptr<Program>> compile_all(const std::vector<std::string>& sources,
                                                  bool portable = true);

// Drafts are made only between these two calls, and are not used afterwards: a later launch waits
// for the optimised program. So repeated timings never see one.
void start_drafting();
void stop_drafting();

// Waits for every optimised program, and saves it.
void finish_drafts();

}  // namespace gpufuse
