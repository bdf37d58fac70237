// Noticing that host memory has changed, without a second copy of it.
#pragma once

#include <cstddef>

#include "memory/transfer.h"

namespace gpufuse {

// A 64-bit hash of the bytes, which does not depend on the number of threads.
std::size_t checksum(const HostArray& values, int threads);

// Hashes each chunk while the copy has it in the cache, which saves a pass over memory.
struct CheckedUpload {
  BufferPtr buffer;
  std::size_t checksum;
};
CheckedUpload upload_with_checksum(const HostArray& values);

}  // namespace gpufuse
