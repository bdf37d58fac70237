#include "backend/library.h"

#include <dlfcn.h>

#include <utility>

#include "backend/error.h"

namespace gpufuse {

Library::Library(std::string title, const std::vector<std::string>& files)
    : title_(std::move(title)) {
  std::string first_failure;
  for (const std::string& file : files) {
    handle_ = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    if (first_failure.empty()) first_failure = dlerror();
  }
  throw Declined(text(title_, " could not be loaded (", first_failure, ")"));
}

void* Library::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Declined(text(title_, " is too old: it lacks ", name));
  return address;
}

}  // namespace gpufuse
