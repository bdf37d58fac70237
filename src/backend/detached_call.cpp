#include "backend/detached_call.h"

#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "backend/wait.h"

namespace gpufuse {
namespace {

std::vector<std::future<void>> left_jobs;

}  // namespace

void detached_call(std::function<void()> job) {
  std::packaged_task<void()> task(std::move(job));
  std::future<void> result = task.get_future();
  std::thread(std::move(task)).detach();
  try {
    while (result.wait_for(kInterruptPeriod) != std::future_status::ready) poll_interrupt();
  } catch (...) {
    left_jobs.push_back(std::move(result));
    throw;
  }
  result.get();
}

void await_left_jobs() {
  for (const std::future<void>& job : left_jobs) job.wait();
  left_jobs.clear();
}

}  // namespace gpufuse
