// Streams and their events.
#include "backend/cuda/cuda_backend.h"
#include "backend/detached_call.h"
#include "backend/wait.h"

namespace gpufuse::cuda {
namespace {

bool is_done(CUresult status) {
  if (status == CUDA_ERROR_NOT_READY) return false;
  check(status, "finish its work");
  return true;
}

class StreamEvent final : public Event {
 public:
  explicit StreamEvent(bool timed) {
    check(driver().cuEventCreate(&handle_, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
          "create an event");
  }
  ~StreamEvent() override { driver().cuEventDestroy(handle_); }
  CUevent handle() const { return handle_; }

  bool done() override { return is_done(driver().cuEventQuery(handle_)); }
  void wait(Wait how) override {
    poll_until([this] { return done(); }, how);
  }
  double seconds_since(const Event& earlier) const override {
    float milliseconds = 0;
    check(driver().cuEventElapsedTime(&milliseconds,
                                      static_cast<const StreamEvent&>(earlier).handle_, handle_),
          "time its work");
    return milliseconds / 1e3;
  }

 private:
  CUevent handle_ = nullptr;
};

// CUDA's grids have no offset, so the prelude adds one from the module's `gf_slice`.
void set_slice(const Function& function, CUstream stream, std::size_t first, std::size_t all) {
  CUdeviceptr words = 0;
  check(driver().cuModuleGetGlobal(&words, nullptr, function.module, "gf_slice"), "slice a launch");
  check(driver().cuMemsetD32Async(words, first, 1, stream), "slice a launch");
  check(driver().cuMemsetD32Async(words + 4, all, 1, stream), "slice a launch");
}

}  // namespace

Stream::Stream(CUcontext context) : context_(context) {
  enter();
  check(driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "create a stream");
}

Stream::~Stream() { driver().cuStreamDestroy(stream_); }

void Stream::run_long(std::function<void()> job) {
  finish(Wait::interruptibly);
  taken_ = true;
  // The stream is free once the job is destroyed, however it ends.
  std::shared_ptr<std::atomic<bool>> turn(&taken_,
                                          [](std::atomic<bool>* taken) { *taken = false; });
  detached_call([this, job = std::move(job), turn = std::move(turn)]() mutable {
    const auto held = std::move(turn);
    check(driver().cuCtxSetCurrent(context_), "enter its context");
    job();
    poll_until([this] { return is_done(driver().cuStreamQuery(stream_)); }, Wait::to_the_end);
  });
}

CUstream Stream::enter() const {
  if (taken_) poll_until([this] { return !taken_; }, Wait::interruptibly);
  check(driver().cuCtxSetCurrent(context_), "enter its context");
  return stream_;
}

void Stream::upload(Memory to, std::size_t offset, const void* from, std::size_t bytes) {
  check(driver().cuMemcpyHtoDAsync(address(to, offset), from, bytes, enter()), "upload");
}

void Stream::download(void* to, Memory from, std::size_t offset, std::size_t bytes) {
  check(driver().cuMemcpyDtoHAsync(to, address(from, offset), bytes, enter()), "download");
}

void Stream::copy(Memory to, std::size_t to_offset, Memory from, std::size_t from_offset,
                  std::size_t bytes) {
  check(driver().cuMemcpyDtoDAsync(address(to, to_offset), address(from, from_offset), bytes,
                                   enter()),
        "copy");
}

void Stream::fill(Memory to, std::size_t offset, std::size_t bytes, std::uint32_t word) {
  check(driver().cuMemsetD32Async(address(to, offset), word, bytes / 4, enter()), "fill memory");
}

void Stream::launch(Kernel& kernel, const Grid& grid, const Arguments& arguments) {
  std::vector<void*> pointers;
  pointers.reserve(arguments.values().size());
  for (const Arguments::Value& value : arguments.values()) {
    pointers.push_back(const_cast<std::uint64_t*>(&value.bits));
  }
  const auto& function = static_cast<Function&>(kernel);
  CUstream stream = enter();
  if (grid.all_groups > 0) set_slice(function, stream, grid.first_group, grid.all_groups);
  const CUresult status =
      driver().cuLaunchKernel(function.handle, grid.groups[0], grid.groups[1], grid.groups[2],
                              grid.group_shape[0], grid.group_shape[1], grid.group_shape[2],
                              arguments.local_bytes(), stream, pointers.data(), nullptr);
  if (grid.all_groups > 0) set_slice(function, stream, 0, 0);
  check(status, "launch a kernel");
}

void Stream::finish(Wait how) {
  poll_until([stream = enter()] { return is_done(driver().cuStreamQuery(stream)); }, how);
  // It returns at once. A query does not write out what kernels have printed.
  check(driver().cuStreamSynchronize(stream_), "finish its work");
}

std::unique_ptr<Event> Stream::mark() {
  CUstream stream = enter();
  auto event = std::make_unique<StreamEvent>(timing_);
  check(driver().cuEventRecord(event->handle(), stream), "record an event");
  return event;
}

}  // namespace gpufuse::cuda
