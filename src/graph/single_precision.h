// Device code is written once, for `real`. On a device with doubles, a second copy of it under
// other names serves float operands, since most cards run doubles 32 or 64 times slower.
#pragma once

#include <string>
#include <string_view>

namespace gpufuse {

// Before a path from inst/kernels, this asks include() for the copy.
constexpr std::string_view kSinglePrecision = "float/";

// `code` as a device without doubles would read it. Its names that begin with gf_ or GF_ get a
// suffix, except for those in the text `shared`.
std::string in_single_precision(const std::string& code, const std::string& shared = "");

}  // namespace gpufuse
