#include "bridge/scope/forks.h"

#include <thread>

#include "bridge/altrep.h"
#include "bridge/syntax.h"
#include "memory/context.h"
#include "memory/host.h"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace gpufuse::scope {
namespace {

std::thread::id r_thread;

// Any other caller of fork() is about to start a program, and may not expect R to run.
[[maybe_unused]] void before_fork() {
  if (std::this_thread::get_id() != r_thread) return;
  prepare_for_fork(R_GetCurrentEnv());
}

}  // namespace

void prepare_for_fork(SEXP env) {
  if (!is_in_package(env, "parallel")) return;
  const auto download = [](void* /*unused*/) {
    at_edge([] {
      if (has_waiting_values()) host::collect_garbage(true);
      download_waiting_values();
      return R_NilValue;
    });
  };
  if (!is_forked()) R_ToplevelExec(download, nullptr);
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
