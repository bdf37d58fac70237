// Factorisations with cuSOLVER's 64-bit interface.
#include <cusolverDn.h>

#include <limits>

#include "backend/blas.h"
#include "backend/cuda/cuda_backend.h"

namespace gpufuse::cuda {
namespace {

struct CusolverApi {
  Library library{"cuSOLVER"};
  GPUFUSE_IMPORT(cusolverDnCreate);
  GPUFUSE_IMPORT(cusolverDnDestroy);
  GPUFUSE_IMPORT(cusolverDnSetStream);
  GPUFUSE_IMPORT(cusolverDnCreateParams);
  GPUFUSE_IMPORT(cusolverDnDestroyParams);
  GPUFUSE_IMPORT(cusolverDnXpotrf_bufferSize);
  GPUFUSE_IMPORT(cusolverDnXpotrf);
  GPUFUSE_IMPORT(cusolverDnXgeqrf_bufferSize);
  GPUFUSE_IMPORT(cusolverDnXgeqrf);
  GPUFUSE_IMPORT(cusolverDnXgesvdp_bufferSize);
  GPUFUSE_IMPORT(cusolverDnXgesvdp);
};

void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) throw OutOfMemory("cuSOLVER ran out of memory");
  throw Error("device", text("cuSOLVER failed with status ", static_cast<int>(status)));
}

cudaDataType type(const Solver::Job& job) {
  return job.precision == Precision::float64 ? CUDA_R_64F : CUDA_R_32F;
}

void* matrix(const Solver::Job& job) {
  return pointer(job.a.memory, job.a.offset * (job.precision == Precision::float64 ? 8 : 4));
}

cusolverEigMode_t mode(bool vectors) {
  return vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

// Up to these products of rows, columns and columns, a routine ends well within a second.
constexpr double kBriefFactors = 1e11;
constexpr double kBriefSpectrum = 2e8;

class Cusolver final : public Solver {
 public:
  explicit Cusolver(Stream& stream) : stream_(stream) {
    CUstream handle = stream_.enter();
    check(api_.cusolverDnCreate(&handle_));
    check(api_.cusolverDnSetStream(handle_, handle));
    check(api_.cusolverDnCreateParams(&params_));
  }
  ~Cusolver() override {
    api_.cusolverDnDestroyParams(params_);
    api_.cusolverDnDestroy(handle_);
  }

  Index potrf(const Job& job) override {
    return run(job, kBriefFactors, api_.cusolverDnXpotrf_bufferSize, api_.cusolverDnXpotrf,
               CUBLAS_FILL_MODE_LOWER, job.rows, type(job), matrix(job), job.a.stride);
  }

  void geqrf(const Job& job, Memory tau) override {
    run(job, kBriefFactors, api_.cusolverDnXgeqrf_bufferSize, api_.cusolverDnXgeqrf, job.rows,
        job.cols, type(job), matrix(job), job.a.stride, type(job), pointer(tau));
  }

  double gesvdp(const Job& job, bool vectors, Memory values, Memory u, Memory v) override {
    const auto routine = [this](auto... all) { return api_.cusolverDnXgesvdp(all..., &error_); };
    const Index n = job.rows;
    const int economy = 1;
    const int info =
        run(job, kBriefSpectrum, api_.cusolverDnXgesvdp_bufferSize, routine, mode(vectors), economy,
            n, n, type(job), matrix(job), job.a.stride, type(job), pointer(values), type(job),
            pointer(u), n, type(job), pointer(v), n);
    return info == 0 ? error_ : std::numeric_limits<double>::infinity();
  }

 private:
  // A routine and its query for workspace begin with the same `arguments`. Returns LAPACK's info.
  template <typename Query, typename Routine, typename... Values>
  int run(const Job& job, double brief, Query query, Routine routine, Values... arguments) {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    stream_.enter();
    check(query(handle_, params_, arguments..., type(job), &device_bytes, &host_bytes));
    on_host_.resize(host_bytes);
    int info = 0;
    const Memory on_device = job.scratch(device_bytes + 1);
    const Memory status = job.scratch(sizeof info);
    stream_.fill(status, 0, sizeof info, 0);
    const auto call = [this, routine, arguments..., of = type(job), on_device, device_bytes,
                       status] {
      check(routine(handle_, params_, arguments..., of, pointer(on_device), device_bytes,
                    on_host_.data(), on_host_.size(), pointer<int>(status)));
    };
    const auto terms = static_cast<double>(job.rows * job.cols) * static_cast<double>(job.cols);
    terms > brief ? stream_.run_long(call) : call();
    // The driver would spin in a copy to pageable memory.
    stream_.wait();
    stream_.download(&info, status, 0, sizeof info);
    stream_.wait();
    if (info < 0) throw Error("device", text("cuSOLVER refused its argument ", -info));
    return info;
  }

  CusolverApi api_;
  Stream& stream_;
  cusolverDnHandle_t handle_ = nullptr;
  cusolverDnParams_t params_ = nullptr;
  // A routine may outlive the call that started it.
  std::vector<char> on_host_;
  double error_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(Stream& stream) { return std::make_unique<Cusolver>(stream); }

}  // namespace gpufuse::cuda
