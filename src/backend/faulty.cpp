#include "backend/faulty.h"

#include <utility>

#include "backend/blas.h"
#include "backend/fft.h"

namespace gpufuse {
namespace {

// Throws what a backend would.
void attempt(const Call& call) {
  Faults& plan = faults();
  if (plan.call != call && plan.call != "any") return;
  const Index number = ++plan.calls;
  if (number < plan.first || number > plan.last) return;
  const std::string message = text("the device could not ", call, ": an injected fault.");
  if (plan.call == "allocate") throw OutOfMemory(message);
  throw Error(plan.call == "compile" ? "compile" : "device", message);
}

class FaultyQueue final : public Queue {
 public:
  explicit FaultyQueue(Queue& real) : real_(real) {}
  explicit FaultyQueue(std::unique_ptr<Queue> real) : real_(*real), owned_(std::move(real)) {}

  void upload(Memory to, std::size_t offset, const void* from, std::size_t bytes) override {
    attempt("transfer");
    real_.upload(to, offset, from, bytes);
  }
  void download(void* to, Memory from, std::size_t offset, std::size_t bytes) override {
    attempt("transfer");
    real_.download(to, from, offset, bytes);
  }
  void copy(Memory to, std::size_t to_offset, Memory from, std::size_t from_offset,
            std::size_t bytes) override {
    attempt("transfer");
    real_.copy(to, to_offset, from, from_offset, bytes);
  }
  void fill(Memory to, std::size_t offset, std::size_t bytes, std::uint32_t word) override {
    attempt("transfer");
    real_.fill(to, offset, bytes, word);
  }
  void launch(Kernel& kernel, const Grid& grid, const Arguments& arguments) override {
    attempt("launch");
    real_.launch(kernel, grid, arguments);
  }
  // A real wait fails only once the device has stopped.
  void finish(Wait how) override {
    real_.finish(how);
    attempt("wait");
  }
  std::unique_ptr<Event> mark() override { return real_.mark(); }
  void set_timing(bool on) override { real_.set_timing(on); }

 private:
  Queue& real_;
  std::unique_ptr<Queue> owned_;
};

class FaultyDevice final : public Device {
 public:
  FaultyDevice(std::unique_ptr<Device> real, bool fp64)
      : real_(std::move(real)), queue_(real_->queue()), fp64_(fp64) {}

  Memory allocate(std::size_t bytes) override {
    attempt("allocate");
    const Memory memory = real_->allocate(bytes);
    ++faults().blocks;
    return memory;
  }
  void release(Memory memory) noexcept override {
    --faults().blocks;
    real_->release(memory);
  }
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    attempt("allocate");
    return real_->allocate_pinned(bytes);
  }

  Queue& queue() override { return queue_; }
  std::unique_ptr<Queue> make_queue() override {
    attempt("allocate");
    return std::make_unique<FaultyQueue>(real_->make_queue());
  }

  std::string compiler_identity() const override { return real_->compiler_identity(); }
  std::unique_ptr<Program> compile(const std::string& source) override {
    attempt("compile");
    if (fp64_) return real_->compile(source);
    std::string without;
    for (const char* type : {"double", "double2", "double4"}) {
      append(without, "#define ", type, " the_device_has_no_", type, "\n");
    }
    return real_->compile(without + source);
  }
  std::unique_ptr<Program> load(const std::string& binary) override {
    attempt("compile");
    return real_->load(binary);
  }

  // The libraries fail where they are asked for.
  Blas& blas() override {
    attempt("launch");
    return real_->blas();
  }
  std::unique_ptr<FftPlan> plan_fft(const FftShape& shape) override {
    attempt("allocate");
    return real_->plan_fft(shape);
  }
  Solver* solver() override {
    attempt("launch");
    return real_->solver();
  }
  void release_libraries() override { real_->release_libraries(); }

 private:
  std::unique_ptr<Device> real_;
  FaultyQueue queue_;
  bool fp64_;
};

}  // namespace

Faults& faults() {
  static Faults plan;
  return plan;
}

FoundDevice faulty_device(const FoundDevice& real, bool fp64) {
  FoundDevice device{real.info, [open = real.open](const DeviceInfo& info) {
                       return std::make_unique<FaultyDevice>(open(info), info.fp64);
                     }};
  device.info.fp64 = fp64 && real.info.fp64;
  return device;
}

}  // namespace gpufuse
