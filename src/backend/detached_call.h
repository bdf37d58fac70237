// Compilers and libraries cannot be interrupted, so long calls to them run on a thread of their
// own.
#pragma once

#include <functional>

namespace gpufuse {

// Returns or throws as `job` does. After an interrupt the job runs on and its result is dropped, so
// it must own all that it uses.
void detached_call(std::function<void()> job);

// Waits for the jobs that outlived an interrupt. Ending the process under them would crash it.
void await_left_jobs();

}  // namespace gpufuse
