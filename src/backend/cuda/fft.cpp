// Fourier transforms with cuFFT.
#include "backend/fft.h"

#include <cufft.h>

#include "backend/cuda/cuda_backend.h"

namespace gpufuse::cuda {
namespace {

struct CufftApi {
  Library library{"cuFFT"};
  GPUFUSE_IMPORT(cufftCreate);
  GPUFUSE_IMPORT(cufftDestroy);
  GPUFUSE_IMPORT(cufftSetAutoAllocation);
  GPUFUSE_IMPORT(cufftMakePlanMany64);
  GPUFUSE_IMPORT(cufftSetStream);
  GPUFUSE_IMPORT(cufftSetWorkArea);
  GPUFUSE_IMPORT(cufftExecC2C);
  GPUFUSE_IMPORT(cufftExecZ2Z);
};

const CufftApi& cufft() {
  static const CufftApi api;
  return api;
}

void check(cufftResult status) {
  if (status == CUFFT_SUCCESS) return;
  if (status == CUFFT_ALLOC_FAILED) throw OutOfMemory("cuFFT ran out of memory.");
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) {
    throw Declined("cuFFT has no transform of this size");
  }
  throw Error("device", text("cuFFT failed with error ", static_cast<int>(status), "."));
}

struct PlanHandle final : Resource {
  PlanHandle() { check(cufft().cufftCreate(&id)); }
  ~PlanHandle() override { cufft().cufftDestroy(id); }
  cufftHandle id = 0;
};

class CufftPlan final : public FftPlan {
 public:
  CufftPlan(Stream& stream, const FftShape& shape)
      : stream_(stream), queue_(stream.enter()), shape_(shape) {
    // cuFFT lists the slowest axis first. Null layouts mean contiguous arrays.
    std::vector<long long> extents(shape.extents.rbegin(), shape.extents.rend());
    check(cufft().cufftSetAutoAllocation(plan_.id, 0));
    check(cufft().cufftMakePlanMany64(
        plan_.id, static_cast<int>(extents.size()), extents.data(), nullptr, 1, 0, nullptr, 1, 0,
        shape.doubles ? CUFFT_Z2Z : CUFFT_C2C, shape.batch, &work_bytes_));
    check(cufft().cufftSetStream(plan_.id, queue_));
  }

  std::size_t work_bytes() const override { return work_bytes_; }
  // Lengths with a large prime factor keep Bluestein's tables, which grow with the work area.
  std::size_t held_bytes() const override { return work_bytes_ > shape_.bytes() ? work_bytes_ : 0; }

  void run(Memory from, Memory to, Memory work) override {
    stream_.enter();
    if (work_bytes_ > 0) check(cufft().cufftSetWorkArea(plan_.id, pointer<void>(work)));
    const int direction = shape_.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    check(shape_.doubles ? cufft().cufftExecZ2Z(plan_.id, pointer<cufftDoubleComplex>(from),
                                                pointer<cufftDoubleComplex>(to), direction)
                         : cufft().cufftExecC2C(plan_.id, pointer<cufftComplex>(from),
                                                pointer<cufftComplex>(to), direction));
  }

 private:
  Stream& stream_;
  CUstream queue_;  // before the plan, which needs the context current
  FftShape shape_;
  PlanHandle plan_;
  std::size_t work_bytes_ = 0;
};

}  // namespace

std::unique_ptr<FftPlan> make_fft_plan(Stream& stream, const FftShape& shape) {
  return std::make_unique<CufftPlan>(stream, shape);
}

}  // namespace gpufuse::cuda
