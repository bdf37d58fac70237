// A forked process cannot use the device. So before the package parallel forks, the plain values
// that wait there are downloaded.
#pragma once

#include "bridge/edge.h"

namespace gpufuse::scope {

// For a vector from make_altrep() that gets no class of ours.
void leave_waiting(SEXP altrep);

// Call on R's thread, once the drivers have started: their own preparations then come after ours.
void watch_for_forks();
// Downloads them now, if the C code that is called from `env` may fork.
void prepare_for_fork(SEXP env);
// For the end of with_gpu(). A later fork cannot tell garbage from results, and downloads both.
void limit_waiting_garbage();

void register_pause_class(DllInfo* dll);

}  // namespace gpufuse::scope
