// How the backends' waits learn of an interrupt.
#include <thread>

#include "backend/backend.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

// R loads the package on its own thread.
const std::thread::id r_thread = std::this_thread::get_id();

}  // namespace

void poll_interrupt() {
  if (std::this_thread::get_id() == r_thread) host::check_interrupt();
}

}  // namespace gpufuse
