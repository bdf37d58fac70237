#include "bridge/checksum.h"

#include <algorithm>
#include <atomic>
#include <string_view>

#include "memory/workers.h"

namespace gpufuse {

std::size_t checksum(const HostArray& values, int threads) {
  // Hashing this many bytes takes about as long as waking a thread.
  constexpr std::size_t kChunk = std::size_t{1} << 18;
  const std::string_view bytes(static_cast<const char*>(values.data), values.bytes());
  const std::size_t chunks = (bytes.size() + kChunk - 1) / kChunk;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> sum = 0;
  share_among_threads(static_cast<int>(std::min<std::size_t>(threads, chunks)), [&](int) {
    for (std::size_t k = next++; k < chunks; k = next++) {
      // An odd weight loses no bit of a chunk's hash, and makes the chunks' order count.
      sum += (2 * k + 1) * std::hash<std::string_view>()(bytes.substr(k * kChunk, kChunk));
    }
  });
  return sum;
}

}  // namespace gpufuse
