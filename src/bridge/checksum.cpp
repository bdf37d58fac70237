#include "bridge/checksum.h"

#include <atomic>
#include <string_view>

#include "memory/bus.h"
#include "memory/spill.h"
#include "memory/workers.h"

namespace gpufuse {
namespace {

// Hashing this many bytes takes about as long as waking a thread.
constexpr std::size_t kChunk = std::size_t{1} << 18;
static_assert(Staging::kSmallBytes % kChunk == 0, "a transfer's pieces must be whole chunks");

std::string_view chunk_at(const HostArray& values, std::size_t first) {
  return std::string_view(static_cast<const char*>(values.data), values.bytes())
      .substr(first, kChunk);
}

// An odd weight loses no bit of a chunk's hash, and makes the chunks' order count.
std::size_t term_at(const HostArray& values, std::size_t first) {
  return (2 * (first / kChunk) + 1) * std::hash<std::string_view>()(chunk_at(values, first));
}

}  // namespace

std::size_t checksum(const HostArray& values, int threads) {
  std::atomic<std::size_t> sum = 0;
  share_chunks(values.bytes(), kChunk, threads,
               [&](std::size_t first, std::size_t /*end*/) { sum += term_at(values, first); });
  return sum;
}

CheckedUpload upload_with_checksum(const HostArray& values) {
  const HandleScope scope;
  const BufferPtr buffer = allocate_anywhere(values.type, values.length);
  std::atomic<std::size_t> sum = 0;
  write_bytes(*buffer, 0, values.bytes(), [&](char* to, std::size_t first, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += kChunk) {
      chunk_at(values, first + done).copy(to + done, kChunk);
      sum += term_at(values, first + done);
    }
  });
  return {buffer, sum};
}

}  // namespace gpufuse
