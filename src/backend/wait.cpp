#include "backend/wait.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <thread>

namespace gpufuse {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kSpin{1};
// A nap lasts 1% of the time waited so far, so on average the end is noticed 0.5% late.
constexpr int kNapsPerWait = 100;
// In a loop each wait lasts about as long as the last, so it spins again within this of that time.
constexpr std::chrono::microseconds kNear{100};
// Waking costs about 5 us of CPU time.
constexpr std::chrono::microseconds kShortestNap{25};

void nap(Clock::duration duration) {
#ifdef __linux__
  // Linux lets a thread's timers fire 50 us late, which is 2% of a wait of 2.5 ms.
  const int slack = prctl(PR_GET_TIMERSLACK);
  prctl(PR_SET_TIMERSLACK, 1);
#endif
  std::this_thread::sleep_for(duration);
#ifdef __linux__
  prctl(PR_SET_TIMERSLACK, slack);
#endif
}

}  // namespace

void poll_until(const std::function<bool()>& done, Wait how) {
  const Clock::time_point start = Clock::now();
  Clock::time_point polled = start;
  thread_local Clock::duration expected{};
  while (!done()) {
    const Clock::time_point now = Clock::now();
    if (now - start < kSpin || std::chrono::abs(now - start - expected) < kNear) continue;
    if (how == Wait::interruptibly && now - polled >= kInterruptPeriod) {
      poll_interrupt();
      polled = now;
    }
    nap(std::clamp<Clock::duration>((now - start) / kNapsPerWait, kShortestNap, kInterruptPeriod));
  }
  if (const Clock::duration took = Clock::now() - start; took > kSpin) expected = took;
}

}  // namespace gpufuse
