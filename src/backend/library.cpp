// The operating system's loader.
#include "backend/library.h"

#include <filesystem>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace gpufuse {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

void* open_file(fs::path file) {
  const DWORD search = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  return LoadLibraryExW(file.make_preferred().c_str(), nullptr, file.is_absolute() ? search : 0);
}

std::string last_failure(const std::string& file) {
  const auto code = static_cast<int>(GetLastError());
  return text(file, ": ", std::system_category().message(code));
}

void* find_symbol(void* handle, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

std::string file_holding(void* handle, void* /*address*/) {
  std::wstring name(32768, L'\0');  // the longest path that Windows allows
  name.resize(GetModuleFileNameW(static_cast<HMODULE>(handle), name.data(), name.size()));
  return fs::path(name).generic_string();
}

#else

void* open_file(const fs::path& file) { return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL); }
std::string last_failure(const std::string& /*file*/) { return dlerror(); }
void* find_symbol(void* handle, const char* name) { return dlsym(handle, name); }

std::string file_holding(void* /*handle*/, void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

#endif

}  // namespace

void add_dependency_folder([[maybe_unused]] const std::string& folder) {
#ifdef _WIN32
  AddDllDirectory(fs::path(folder).make_preferred().c_str());
#endif
}

void pin_own_library() {
  static wchar_t inside = 0;
#ifdef _WIN32
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &inside, &self);
#else
  dlopen(file_holding(nullptr, &inside).c_str(), RTLD_LAZY | RTLD_NODELETE);
#endif
}

Library::Library(std::string name, const std::vector<std::string>& files) : name_(std::move(name)) {
  std::string failure;
  for (const std::string& file : files) {
    handle_ = open_file(file);
    if (handle_ != nullptr) return;
    const std::string reason = last_failure(file);
    // A file that is there and does not load says more than one that is absent.
    std::error_code ignored;
    if (fs::path(file).is_absolute() ? fs::exists(file, ignored) : failure.empty())
      failure = reason;
  }
  throw Declined(text(name_, " could not be loaded (", failure, ")"));
}

void* Library::symbol(const char* name) const {
  void* address = find_symbol(handle_, name);
  if (address == nullptr) throw Declined(text(name_, " is too old: it lacks ", name));
  return address;
}

std::string Library::path(const char* symbol_name) const {
  return file_holding(handle_, symbol(symbol_name));
}

}  // namespace gpufuse
