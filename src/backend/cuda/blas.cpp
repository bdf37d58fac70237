// Matrix products with cuBLAS.
#include "backend/blas.h"

#include <cublas_v2.h>

#include "backend/cuda/cuda_backend.h"

namespace gpufuse::cuda {
namespace {

struct CublasApi {
  Library library{"cuBLAS", toolkit_files("cublas")};
  GPUFUSE_IMPORT(cublasCreate);
  GPUFUSE_IMPORT(cublasDestroy);
  GPUFUSE_IMPORT(cublasSetStream);
  GPUFUSE_IMPORT(cublasGetStatusString);
  GPUFUSE_IMPORT(cublasSgemm_64);
  GPUFUSE_IMPORT(cublasDgemm_64);
};

template <typename T>
T* pointer(const MatrixRef& matrix) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address, never read on the host.
  return reinterpret_cast<T*>(address(matrix.memory, matrix.offset * sizeof(T)));
}

cublasOperation_t operation(const MatrixRef& matrix) {
  return matrix.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

class Cublas final : public Blas {
 public:
  explicit Cublas(Stream& stream) : stream_(stream) {
    CUstream handle = stream_.enter();
    check(api_.cublasCreate(&handle_));
    check(api_.cublasSetStream(handle_, handle));
  }
  ~Cublas() override { api_.cublasDestroy(handle_); }

  void gemm(Precision precision, Index m, Index n, Index k, const MatrixRef& a, const MatrixRef& b,
            const MatrixRef& c) override {
    const auto call = [&](auto routine, auto one) {
      using T = decltype(one);
      const T zero = 0;
      stream_.enter();
      check(routine(handle_, operation(a), operation(b), m, n, k, &one, pointer<T>(a), a.stride,
                    pointer<T>(b), b.stride, &zero, pointer<T>(c), c.stride));
    };
    precision == Precision::float64 ? call(api_.cublasDgemm_64, 1.0)
                                    : call(api_.cublasSgemm_64, 1.0F);
  }

 private:
  void check(cublasStatus_t status) const {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    const std::string message = text("cuBLAS failed: ", api_.cublasGetStatusString(status));
    if (status == CUBLAS_STATUS_ALLOC_FAILED) throw OutOfMemory(message);
    throw Error("device", message);
  }

  CublasApi api_;
  Stream& stream_;
  cublasHandle_t handle_ = nullptr;
};

}  // namespace

std::unique_ptr<Blas> make_blas(Stream& stream) { return std::make_unique<Cublas>(stream); }

}  // namespace gpufuse::cuda
