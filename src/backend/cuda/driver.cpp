// The driver's entry points, its errors, and streams.
#include <cstdlib>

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

std::vector<std::string> toolkit_files(const std::string& name, int lag) {
  const std::string file = text("lib", name, ".so.", CUDA_VERSION / 1000 - lag);
  std::vector<std::string> files{file};
  const char* const homes[] = {std::getenv("CUDA_HOME"), GPUFUSE_CUDA_HOME};
  for (const char* home : homes) {
    if (home == nullptr) continue;
    files.push_back(text(home, "/lib64/", file));
    files.push_back(text(home, "/lib/", file));
  }
  return files;
}

Stream::Stream(CUcontext context) : context_(context) {
  enter();
  check(driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "create a stream");
}

Stream::~Stream() { driver().cuStreamDestroy(stream_); }

CUstream Stream::enter() const {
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
  check(driver().cuLaunchKernel(static_cast<Function&>(kernel).handle, grid.groups[0],
                                grid.groups[1], grid.groups[2], grid.group_shape[0],
                                grid.group_shape[1], grid.group_shape[2], arguments.local_bytes(),
                                enter(), pointers.data(), nullptr),
        "launch a kernel");
}

void Stream::wait() { check(driver().cuStreamSynchronize(enter()), "finish its work"); }

}  // namespace gpufuse::cuda
