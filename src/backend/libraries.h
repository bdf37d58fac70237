// The libraries that the backends open: where each is sought, and what was found.
#pragma once

#include <string>
#include <vector>

#include "backend/backend.h"

namespace gpufuse {

// Where to seek the libraries of a CUDA toolkit, in order. "" stands for the system's own search.
void set_toolkit_folders(std::vector<std::string> folders);

// Opens every library that this build could use, and the drivers of the backends that it lacks.
std::vector<LibraryReport> report_libraries();

}  // namespace gpufuse
