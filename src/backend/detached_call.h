// Long calls to compilers and libraries, which nothing can stop, on a thread that R can leave.
#pragma once

#include <functional>

namespace gpufuse {

// Returns or throws as `job` does. After an interrupt the job runs on and its result is dropped, so
// it must own all that it uses.
void detached_call(std::function<void()> job);

// Waits for the jobs that interrupts left, whose libraries would crash if the process ended.
void await_left_jobs();

}  // namespace gpufuse
