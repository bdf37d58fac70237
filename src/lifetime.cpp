// Exports: unloading the package, and the end of the process.
#include <chrono>

#include "backend/detached_call.h"
#include "backend/library.h"
#include "backend/wait.h"
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

// A user's kernel may never end.
constexpr std::chrono::seconds kLongestWaitAtExit{10};

}  // namespace

// Arrays' finalizers and the drivers' callbacks point into this library, and may outlive
// dyn.unload().
// [[Rcpp::init]]
void stay_loaded(DllInfo* /*dll*/) { pin_own_library(); }

// A driver's threads crash if the process takes their libraries down while they work.
// [[Rcpp::export(rng = false)]]
void cpp_before_exit() {
  if (is_forked()) return;
  await_left_jobs();
  Context* open = context_if_open();
  if (open == nullptr) return;
  try {
    const auto latest = std::chrono::steady_clock::now() + kLongestWaitAtExit;
    const std::unique_ptr<Event> end = open->queue().mark();
    poll_until([&] { return end->done() || std::chrono::steady_clock::now() > latest; },
               Wait::to_the_end);
  } catch (const Error&) {
    // A device that has faulted has stopped.
  }
}
