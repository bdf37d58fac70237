#include "memory/transfer.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <algorithm>
#include <cmath>

#include "memory/bus.h"
#include "memory/spill.h"

namespace gpufuse {
namespace {

// R's NA and its stand-in among floats both have 1954 in their low bits.
constexpr std::uint32_t kNaFloat = 0x7fc007a2;

double widen(float value) {
  const bool na = (same_bits<std::uint32_t>(value) & 0x7fffffff) == kNaFloat;
  return na ? na_real() : value;
}

}  // namespace

float narrow(double value) {
  const bool na = std::isnan(value) && (same_bits<std::uint64_t>(value) & 0xffffffff) == 1954;
  return na ? same_bits<float>(kNaFloat) : static_cast<float>(value);
}

void convert(const HostArray& from, const HostArray& to) {
  if (size_of(from.type) == size_of(to.type)) {
    std::memcpy(to.data, from.data, from.bytes());
  } else if (part_type(from.type) == Type::float64) {
    const auto* values = static_cast<const double*>(from.data);
    std::transform(values, values + from.parts().length, static_cast<float*>(to.data), narrow);
  } else {
    const auto* values = static_cast<const float*>(from.data);
    std::transform(values, values + from.parts().length, static_cast<double*>(to.data), widen);
  }
}

BufferPtr upload(const HostArray& from, Type type) {
  const HandleScope scope;
  BufferPtr buffer = allocate_anywhere(type, from.length);
  const std::size_t size = size_of(type);
  write_bytes(*buffer, 0, buffer->bytes(), [&](char* to, std::size_t first, std::size_t bytes) {
    const HostArray part = from.part(first / size, bytes / size);
    convert(part, {to, type, part.length});
  });
  return buffer;
}

void download(Buffer& from, Type type, Index first, const HostArray& to) {
  const std::size_t size = size_of(type);
  read_bytes(from, first * size, to.length * size,
             [&](char* values, std::size_t done, std::size_t bytes) {
               const HostArray part = to.part(done / size, bytes / size);
               convert({values, type, part.length}, part);
             });
}

void prefer_huge_pages([[maybe_unused]] const HostArray& array) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  void* start = array.data;
  std::size_t bytes = array.bytes();
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace gpufuse
