// The random numbers of the calls that R makes in place of the device. See translate/random.cpp.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/random/host_random.h"

namespace gpufuse::turns {

struct Stream {
  static constexpr std::uint64_t kBlocks = std::uint64_t{1} << 32;

  // `call` counts from 0.
  Stream(std::uint64_t key, Index call) : key(key), block(call * kBlocks), end(block + kBlocks) {}

  std::uint64_t key;
  std::uint64_t block;
  std::uint64_t end;
  bool in_use = true;
};

// One for each call that is running, since such calls can nest.
inline std::vector<Stream>& streams() {
  static std::vector<Stream> running;
  return running;
}

inline bool is_in_stream() { return !streams().empty() && streams().back().in_use; }

}  // namespace gpufuse::turns
