// CUDA source to a CUBIN, with NVRTC.
#include <nvrtc.h>

#include <algorithm>

#include "backend/cuda/cuda_backend.h"

namespace gpufuse::cuda {
namespace {

struct Nvrtc {
  Library library{"NVRTC"};
  GPUFUSE_IMPORT(nvrtcVersion);
  GPUFUSE_IMPORT(nvrtcGetErrorString);
  GPUFUSE_IMPORT(nvrtcGetNumSupportedArchs);
  GPUFUSE_IMPORT(nvrtcGetSupportedArchs);
  GPUFUSE_IMPORT(nvrtcCreateProgram);
  GPUFUSE_IMPORT(nvrtcDestroyProgram);
  GPUFUSE_IMPORT(nvrtcCompileProgram);
  GPUFUSE_IMPORT(nvrtcGetProgramLogSize);
  GPUFUSE_IMPORT(nvrtcGetProgramLog);
  GPUFUSE_IMPORT(nvrtcGetCUBINSize);
  GPUFUSE_IMPORT(nvrtcGetCUBIN);
  GPUFUSE_IMPORT(nvrtcGetPTXSize);
  GPUFUSE_IMPORT(nvrtcGetPTX);
};

const Nvrtc& nvrtc() {
  static const Nvrtc api;
  return api;
}

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) {
    throw Error("compile", text("NVRTC failed: ", nvrtc().nvrtcGetErrorString(status)));
  }
}

// Contraction is off so that arithmetic gives R's bits.
constexpr const char* kOptions[] = {"--fmad=false", "--std=c++17"};

}  // namespace

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  check(nvrtc().nvrtcVersion(&major, &minor));
  return text("NVRTC ", major, ".", minor, " ", kOptions[0], " ", kOptions[1]);
}

bool compiler_supports(int architecture) {
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> supported(count);
  check(nvrtc().nvrtcGetSupportedArchs(supported.data()));
  return std::find(supported.begin(), supported.end(), architecture) != supported.end();
}

std::string compile_source(const std::string& source, int architecture, Output output) {
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, source.c_str(), "kernel", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);

  const std::string target = text("--gpu-architecture=sm_", architecture);
  // Users' kernels may include the toolkit's headers, such as cuda_fp16.h.
  const char* const options[] = {kOptions[0], kOptions[1], target.c_str(),
                                 "-I" GPUFUSE_CUDA_HOME "/include",
                                 "-I" GPUFUSE_CUDA_HOME "/include/cccl"};
  std::size_t size = 0;
  if (api.nvrtcCompileProgram(program, std::size(options), options) != NVRTC_SUCCESS) {
    check(api.nvrtcGetProgramLogSize(program, &size));
    std::vector<char> log(size + 1);
    check(api.nvrtcGetProgramLog(program, log.data()));
    throw Error("compile", text("a kernel did not compile for CUDA.\n", log.data()));
  }
  const bool ptx = output == Output::ptx;
  check((ptx ? api.nvrtcGetPTXSize : api.nvrtcGetCUBINSize)(program, &size));
  std::string code(size, '\0');
  check((ptx ? api.nvrtcGetPTX : api.nvrtcGetCUBIN)(program, code.data()));
  return code;
}

}  // namespace gpufuse::cuda
