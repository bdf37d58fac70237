#include "bridge/scope/forks.h"

#include <R_ext/Altrep.h>

#include <algorithm>
#include <thread>

#include "bridge/altrep.h"
#include "bridge/syntax.h"
#include "memory/context.h"
#include "memory/host.h"
#include "memory/spill.h"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace gpufuse::scope {
namespace {

std::thread::id r_thread;

// Garbage may take this share of the host's free memory, if a fork should download it.
constexpr double kShareForGarbage = 0.25;

bool may_fork(SEXP env) { return !is_forked() && is_in_package(env, "parallel"); }

void download(void* /*unused*/) {
  at_edge([] {
    download_waiting_values();
    return R_NilValue;
  });
}

// The C code of parallel holds an unprotected vector while it forks, so the collector must not run.
// R pauses it for an ALTREP's data pointer, and so this vector's method does the work.
SEXP pausing_vector = nullptr;

void* download_while_paused(SEXP /*x*/, Rboolean /*writable*/) {
  static int nothing = 0;
  if (may_fork(R_GetCurrentEnv())) R_ToplevelExec(download, nullptr);
  return &nothing;
}

// Any other caller of fork() is about to start a program, and may not expect R to run.
[[maybe_unused]] void before_fork() {
  if (std::this_thread::get_id() == r_thread) INTEGER(pausing_vector);
}

}  // namespace

void register_pause_class(DllInfo* dll) {
  const R_altrep_class_t type = R_make_altinteger_class("pause", "gpufuse", dll);
  R_set_altrep_Length_method(type, [](SEXP /*x*/) -> R_xlen_t { return 1; });
  R_set_altvec_Dataptr_method(type, download_while_paused);
  R_PreserveObject(pausing_vector = R_new_altrep(type, R_NilValue, R_NilValue));
}

void prepare_for_fork(SEXP env) {
  if (!may_fork(env) || waiting_bytes() == 0) return;
  host::collect_garbage(true);
  R_ToplevelExec(download, nullptr);
}

void limit_waiting_garbage() {
  // Results that outlive one collection do not cause the next.
  static double alive = 0;
  const double bytes = waiting_bytes();
  alive = std::min(alive, bytes);
  if (host_can_take(static_cast<std::size_t>((bytes - alive) / kShareForGarbage))) return;
  host::collect_garbage(false);
  alive = waiting_bytes();
}

void watch_for_forks() {
  if (r_thread != std::thread::id()) return;
  r_thread = std::this_thread::get_id();
#ifndef _WIN32
  pthread_atfork(before_fork, nullptr, nullptr);
#endif
}

void leave_waiting(SEXP altrep) {
  note_waiting(altrep);
  watch_for_forks();
}

}  // namespace gpufuse::scope
