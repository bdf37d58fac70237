#include "bridge/checksum.h"

#include <atomic>
#include <string_view>

#include "memory/workers.h"

namespace gpufuse {

std::size_t checksum(const HostArray& values, int threads) {
  // Hashing this many bytes takes about as long as waking a thread.
  constexpr std::size_t kChunk = std::size_t{1} << 18;
  const std::string_view bytes(static_cast<const char*>(values.data), values.bytes());
  std::atomic<std::size_t> sum = 0;
  share_chunks(bytes.size(), kChunk, threads, [&](std::size_t first, std::size_t /*end*/) {
    // An odd weight loses no bit of a chunk's hash, and makes the chunks' order count.
    sum += (2 * (first / kChunk) + 1) * std::hash<std::string_view>()(bytes.substr(first, kChunk));
  });
  return sum;
}

}  // namespace gpufuse
