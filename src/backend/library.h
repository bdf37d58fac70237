// Shared libraries opened at run time, so that one build runs with or without them.
#pragma once

#include <string>
#include <vector>

#include "backend/backend.h"

namespace gpufuse {

// Stays open until the process ends: drivers do not survive being unloaded.
class Library {
 public:
  // Opens a row of the table in libraries.cpp. Throws Declined if none of its files loads.
  explicit Library(const std::string& name);
  // Opens the first of `files` that loads.
  Library(std::string name, const std::vector<std::string>& files);
  // Throws Declined if the library lacks the symbol.
  void* symbol(const char* name) const;
  // The file that holds the symbol.
  std::string path(const char* symbol_name) const;

 private:
  std::string name_;
  void* handle_ = nullptr;
};

// Where to seek the libraries of a CUDA toolkit, in order. "" stands for the system's own search.
void set_toolkit_folders(std::vector<std::string> folders);
// Opens every library that this build could use, and the drivers of the backends that it lacks.
std::vector<LibraryReport> report_libraries();

// Lets a library that is opened by its path find those that it needs in `folder`. Only Windows
// needs this: elsewhere the library itself says where they are.
void add_dependency_folder(const std::string& folder);

// Keeps the library that holds this code loaded until the process ends.
void pin_own_library();

#define GPUFUSE_QUOTE(name) #name

// Declares a pointer to the function `name`, in a struct whose first member is `Library library`.
// A header's renaming (cuMemAlloc to cuMemAlloc_v2) applies to the symbol too.
#define GPUFUSE_IMPORT(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(GPUFUSE_QUOTE(name)))

}  // namespace gpufuse
