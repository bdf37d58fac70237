// For gpu_profile(): where each of the user's calls has run, and why.
#pragma once

#include "bridge/scope/evaluator.h"
#include "memory/trace.h"

namespace gpufuse::scope {

// Reasons, which complete "because".
constexpr const char* kTooLittleData = "its steps work on too little data";
constexpr const char* kCompiledCode = "it ends in C or Fortran";

// For the user's innermost call. A null reason is none, and a sure one is not replaced.
void note_stayed(const char* reason, bool is_sure = false);
// For work that has gone to the device without asking place().
void note_offloaded();

// The user's innermost call, or NULL.
SEXP reported_call();

// Times a call, less the user's calls within it.
class Timing {
 public:
  explicit Timing(SEXP call);
  void end();

 private:
  friend void note_offloaded();
  friend void note_stayed(const char* reason, bool is_sure);
  friend SEXP reported_call();

  SEXP call_;
  Timing* outer_;
  double start_;
  double inner_seconds_ = 0;
  // times_on_device() so far, were it only for the calls within.
  double others_on_device_;
  double on_device_before_;
  bool is_sure_ = false;
  char reason_[200] = "";
};

template <typename Body>
SEXP reported(SEXP call, SEXP env, Body body) {
  if (!is_tracing() || !is_users(env)) return body();
  Timing timing(call);
  return finally(body, [&] { timing.end(); });
}

// A list with an element for each call, which are then forgotten: the call; how often it ran, how
// often on the device, and for how many seconds; and a reason for work in R.
SEXP take_report();

}  // namespace gpufuse::scope
