#include "backend/wait.h"

#include <algorithm>
#include <thread>

namespace gpufuse {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kSpin{1};
// A nap is this small a part of the time so far, and the end is noticed half a nap late.
constexpr int kNapsPerWait = 128;

}  // namespace

void poll_until(const std::function<bool()>& done, Wait how) {
  const Clock::time_point start = Clock::now();
  Clock::time_point polled = start;
  while (!done()) {
    const Clock::time_point now = Clock::now();
    if (now - start < kSpin) continue;
    if (how == Wait::interruptibly && now - polled >= kInterruptPeriod) {
      poll_interrupt();
      polled = now;
    }
    std::this_thread::sleep_for(
        std::min<Clock::duration>((now - start) / kNapsPerWait, kInterruptPeriod));
  }
}

}  // namespace gpufuse
