// Fourier transforms with VkFFT.
#include "backend/fft.h"

#include "backend/opencl/opencl_backend.h"

#ifdef GPUFUSE_VKFFT
#include "backend/opencl/vkfft.h"

namespace gpufuse::opencl {
namespace {

void check(VkFFTResult status) {
  if (status == VKFFT_SUCCESS) return;
  if (status == VKFFT_ERROR_MALLOC_FAILED || status == VKFFT_ERROR_FAILED_TO_ALLOCATE) {
    throw OutOfMemory("VkFFT ran out of memory.");
  }
  throw Declined(text("VkFFT failed with error ", static_cast<int>(status)));
}

// VkFFT keeps pointers to the members that its configuration names.
class VkfftPlan final : public FftPlan {
 public:
  VkfftPlan(CommandQueue& queue, const FftShape& shape)
      : context_(queue.context()),
        device_(queue.device()),
        queue_(queue),
        bytes_(shape.bytes()),
        inverse_(shape.inverse) {
    VkFFTConfiguration configuration{};
    configuration.FFTdim = shape.extents.size();
    std::copy(shape.extents.begin(), shape.extents.end(), configuration.size);
    configuration.numberBatches = shape.batch;
    configuration.doublePrecision = shape.doubles;
    // Without tables, floats would use the device's rough sines.
    configuration.useLUT = 1;
    (inverse_ ? configuration.makeInversePlanOnly : configuration.makeForwardPlanOnly) = 1;
    configuration.context = &context_;
    configuration.device = &device_;
    configuration.bufferSize = &bytes_;
    // On failure it frees what it has made.
    check(initializeVkFFT(&application_, configuration));
    // VkFFT's own "no limit" overflows when a launch rounds it to a power of two.
    for (auto& most : application_.configuration.maxComputeWorkGroupCount) most = 1ULL << 62;
  }
  ~VkfftPlan() override { deleteVkFFT(&application_); }

  std::size_t work_bytes() const override { return 0; }
  std::size_t held_bytes() const override {
    const VkFFTConfiguration& configuration = application_.configuration;
    return configuration.allocateTempBuffer != 0 ? 2 * configuration.tempBufferSize[0] : 0;
  }

  void run(Memory from, Memory to, Memory /*work*/) override {
    if (from != to) queue_.copy(to, 0, from, 0, bytes_);
    // VkFFT notices a new buffer only by a change in the address of its handle.
    turn_ = 1 - turn_;
    buffers_.at(turn_) = buffer(to);
    cl_command_queue queue = queue_.handle();
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue;
    launch.buffer = launch.inputBuffer = launch.outputBuffer = &buffers_.at(turn_);
    check(VkFFTAppend(&application_, inverse_ ? 1 : -1, &launch));
  }

 private:
  cl_context context_;
  cl_device_id device_;
  CommandQueue& queue_;
  std::uint64_t bytes_;
  bool inverse_;
  std::array<cl_mem, 2> buffers_{};
  int turn_ = 0;
  VkFFTApplication application_{};
};

}  // namespace

std::unique_ptr<FftPlan> make_fft_plan(CommandQueue& queue, const FftShape& shape) {
  return std::make_unique<VkfftPlan>(queue, shape);
}

}  // namespace gpufuse::opencl

#else

std::unique_ptr<gpufuse::FftPlan> gpufuse::opencl::make_fft_plan(CommandQueue& /*queue*/,
                                                                 const FftShape& /*shape*/) {
  throw Declined("VkFFT's headers were missing when gpufuse was installed");
}

#endif
