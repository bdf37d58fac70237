// Shared libraries opened at run time, so that one build runs with or without them.
#pragma once

#include <string>
#include <vector>

namespace gpufuse {

// Stays open until the process ends: drivers do not survive being unloaded.
class Library {
 public:
  // Opens the first file that loads. Throws Declined, naming `title`, if none does.
  Library(std::string title, const std::vector<std::string>& files);
  // Throws Declined if the library lacks the symbol.
  void* symbol(const char* name) const;

 private:
  std::string title_;
  void* handle_ = nullptr;
};

#define GPUFUSE_QUOTE(name) #name

// Declares a pointer to the function `name`, in a struct whose first member is `Library library`.
// A header's renaming (cuMemAlloc to cuMemAlloc_v2) applies to the symbol too.
#define GPUFUSE_IMPORT(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(GPUFUSE_QUOTE(name)))

}  // namespace gpufuse
