// Copies between host arrays and device buffers.
#pragma once

#include "memory/buffer.h"

namespace gpufuse {

// Borrowed host memory.
struct HostArray {
  void* data;
  Type type;
  Index length;

  std::size_t bytes() const { return length * size_of(type); }
  HostArray part(Index first, Index count) const {
    return {static_cast<char*>(data) + first * size_of(type), type, count};
  }
  // Complex numbers as twice as many real ones.
  HostArray parts() const {
    return {data, part_type(type), is_complex(type) ? 2 * length : length};
  }
};

// A double as a float, in a way that the copy back to the host knows NA from NaN.
float narrow(double value);

// Copies `from.length` elements. The types have the same representation, or differ in precision.
void convert(const HostArray& from, const HostArray& to);

// `type` is the buffer's, under the same rule. The host array is free again on return. A buffer
// for which the device has no room starts out spilled.
BufferPtr upload(const HostArray& from, Type type);
// Fills `to` from the buffer's element `first` onwards, and waits.
void download(Buffer& from, Type type, Index first, const HostArray& to);

// Call before a large new host array is first written: huge pages halve the cost of filling it.
void prefer_huge_pages(const HostArray& array);

}  // namespace gpufuse
