#include "memory/workers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "memory/context.h"

namespace gpufuse {
namespace {

class Workers final : public Resource {
 public:
  ~Workers() override {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      ending_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // A forked child has none of the threads, so it neither uses nor joins them.
  bool is_inherited() const { return getpid() != process_; }

  // R may run code that makes a transfer while another is polling for an interrupt.
  bool is_busy() const { return work_ != nullptr; }

  void run(int count, const std::function<void(int)>& work) {
    while (static_cast<int>(threads_.size()) < count - 1)
      threads_.emplace_back([this] { serve(); });
    std::unique_lock<std::mutex> lock(mutex_);
    work_ = &work;
    begun_ = 1;
    wanted_ = count;
    wake_.notify_all();
    call(lock, 0);
    wanted_ = 0;
    idle_.wait(lock, [this] { return running_ == 0; });
    work_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve() {
    std::unique_lock<std::mutex> lock(mutex_);
    while (true) {
      wake_.wait(lock, [this] { return ending_ || begun_ < wanted_; });
      if (ending_) return;
      call(lock, begun_++);
      if (running_ == 0) idle_.notify_one();
    }
  }

  // The exception of R's own thread wins, since it may be a jump that R must complete.
  void call(std::unique_lock<std::mutex>& lock, int worker) {
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*work_)(worker);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --running_;
    if (failure && (worker == 0 || !failure_)) failure_ = failure;
  }

  const int process_ = getpid();
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  std::vector<std::thread> threads_;
  const std::function<void(int)>* work_ = nullptr;
  int begun_ = 0;
  int wanted_ = 0;
  int running_ = 0;
  bool ending_ = false;
  std::exception_ptr failure_;
};

void end_unless_forked(Workers* workers) {
  if (!workers->is_inherited()) std::default_delete<Workers>()(workers);
}

}  // namespace

void share_among_threads(int count, const std::function<void(int)>& work) {
  if (count <= 1 || is_forked()) return work(0);
  static const std::unique_ptr<Workers, void (*)(Workers*)> workers(new Workers, end_unless_forked);
  if (workers->is_inherited() || workers->is_busy()) return work(0);
  workers->run(count, work);
}

void share_chunks(std::size_t length, std::size_t chunk, int threads,
                  const std::function<void(std::size_t first, std::size_t end)>& work) {
  const std::size_t chunks = (length + chunk - 1) / chunk;
  std::atomic<std::size_t> next = 0;
  share_among_threads(static_cast<int>(std::min<std::size_t>(threads, chunks)), [&](int) {
    for (std::size_t k = next++; k < chunks; k = next++) {
      work(k * chunk, std::min(length, (k + 1) * chunk));
    }
  });
}

}  // namespace gpufuse
