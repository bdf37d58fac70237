// The libraries that the backends open: where each is sought, and what was found.
#include <utility>

#include "backend/library.h"

#ifdef GPUFUSE_CUDA
#include <cuda.h>
#endif

namespace gpufuse {
namespace {

using Files = std::vector<std::string>;

#ifdef _WIN32
constexpr bool kWindows = true;
#else
constexpr bool kWindows = false;
#endif

struct Row {
  const char* backend;
  const char* name;
  Files files;
  const char* symbol;  // any that the library has
  // Reads the library's version by calling that symbol.
  std::string (*version)(void* symbol) = nullptr;
};

Files& toolkit_folders() {
  static Files folders{""};
  return folders;
}

std::string driver_version(void* symbol) {
  int version = 0;
  reinterpret_cast<int (*)(int*)>(symbol)(&version);
  return text("CUDA ", version / 1000, ".", version % 1000 / 10);
}

#ifdef GPUFUSE_CUDA

constexpr int kMajor = CUDA_VERSION / 1000;

std::string nvrtc_version(void* symbol) {
  int major = 0;
  int minor = 0;
  reinterpret_cast<int (*)(int*, int*)>(symbol)(&major, &minor);
  return text(major, ".", minor);
}

// The properties 0, 1 and 2 are the major, minor and patch numbers.
std::string property_version(void* symbol) {
  int parts[3] = {};
  for (int i = 0; i < 3; ++i) reinterpret_cast<int (*)(int, int*)>(symbol)(i, &parts[i]);
  return text(parts[0], ".", parts[1], ".", parts[2]);
}

Files in_toolkit(const std::string& stem, const std::string& so, const std::string& dll) {
  const std::string file =
      kWindows ? text(stem, "64_", dll, ".dll") : text("lib", stem, ".so.", so);
  Files files;
  for (const std::string& folder : toolkit_folders()) {
    files.push_back(folder.empty() ? file : text(folder, "/", file));
  }
  return files;
}

Files in_toolkit(const std::string& stem, int major) {
  return in_toolkit(stem, text(major), text(major));
}

// NVRTC opens this library by its bare name, which fails in a folder that the system does not
// search, as with pip's packages, unless it is open already.
void open_builtins(const Library& nvrtc) {
  const std::string dotted = nvrtc_version(nvrtc.symbol("nvrtcVersion"));
  std::string joined = dotted;
  joined.erase(joined.find('.'), 1);
  try {
    const Library builtins("NVRTC's built-ins", in_toolkit("nvrtc-builtins", dotted, joined));
  } catch (const Declined&) {
    // NVRTC may still find the file. If it does not, its own error names it.
  }
}

#endif

std::vector<Row> rows() {
  return {
      {"cuda",
       "the NVIDIA driver",
       {kWindows ? "nvcuda.dll" : "libcuda.so.1"},
       "cuDriverGetVersion",
       driver_version},
#ifdef GPUFUSE_CUDA
      {"cuda", "NVRTC", in_toolkit("nvrtc", text(kMajor), text(kMajor, "0_0")), "nvrtcVersion",
       nvrtc_version},
      {"cuda", "cuBLAS", in_toolkit("cublas", kMajor), "cublasGetProperty", property_version},
      // These two are numbered one behind the toolkit.
      {"cuda", "cuSOLVER", in_toolkit("cusolver", kMajor - 1), "cusolverGetProperty",
       property_version},
      {"cuda", "cuFFT", in_toolkit("cufft", kMajor - 1), "cufftGetProperty", property_version},
#endif
      // By its soname, so that CLBlast shares this copy.
      {"opencl", "the OpenCL loader",
       kWindows ? Files{"OpenCL.dll"}
                : Files{"libOpenCL.so.1", "/System/Library/Frameworks/OpenCL.framework/OpenCL"},
       "clGetPlatformIDs"},
#ifdef GPUFUSE_CLBLAST
      {"opencl", "CLBlast",
       kWindows
           ? Files{"clblast.dll", "libclblast.dll"}
           : Files{"libclblast.so.1", "libclblast.1.dylib", "/opt/homebrew/lib/libclblast.1.dylib"},
       "CLBlastDgemm"},
#endif
  };
}

Files files_of(const std::string& name) {
  for (Row& row : rows()) {
    if (row.name == name) return std::move(row.files);
  }
  throw Declined(text("gpufuse was built without ", name));
}

}  // namespace

Library::Library(const std::string& name) : Library(name, files_of(name)) {
#ifdef GPUFUSE_CUDA
  if (name == "NVRTC") open_builtins(*this);
#endif
}

void set_toolkit_folders(std::vector<std::string> folders) {
  for (const std::string& folder : folders) {
    if (!folder.empty()) add_dependency_folder(folder);
  }
  toolkit_folders() = std::move(folders);
}

std::vector<LibraryReport> report_libraries() {
  std::vector<LibraryReport> reports;
  for (const Row& row : rows()) {
    LibraryReport report{row.backend, row.name, "", "", ""};
    try {
      const Library library(row.name);
      report.path = library.path(row.symbol);
      if (row.version != nullptr) report.version = row.version(library.symbol(row.symbol));
    } catch (const Declined& error) {
      report.problem = error.what();
    }
    reports.push_back(report);
  }
  return reports;
}

}  // namespace gpufuse
