// Compiled programs on disk. Any fault here only costs a compilation.
#pragma once

#include <optional>
#include <string>

namespace gpufuse {

// `key` is the compiler's identity and the whole source. It is compared in full.
std::optional<std::string> read_cached_binary(const std::string& key);
void write_cached_binary(const std::string& key, const std::string& binary);

}  // namespace gpufuse
