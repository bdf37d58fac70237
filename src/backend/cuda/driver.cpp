// The driver's entry points and errors.
#include "backend/cuda/cuda_backend.h"

namespace gpufuse::cuda {
namespace {

// After one of these, every call in the process fails.
bool is_sticky(CUresult status) {
  return status == CUDA_ERROR_ILLEGAL_ADDRESS || status == CUDA_ERROR_LAUNCH_TIMEOUT ||
         status == CUDA_ERROR_ASSERT ||
         (status >= CUDA_ERROR_HARDWARE_STACK_ERROR && status <= CUDA_ERROR_LAUNCH_FAILED);
}

}  // namespace

const Driver& driver() {
  static const Driver api;
  return api;
}

void check(CUresult status, const char* action) {
  if (status == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  driver().cuGetErrorString(status, &reason);
  const std::string message =
      text("CUDA could not ", action, ": ", reason != nullptr ? reason : "unknown error");
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw Error("device", is_sticky(status) ? message + "." + kAfterFault : message);
}

}  // namespace gpufuse::cuda
