#include "memory/transfer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>

namespace gpufuse {
namespace {

// R's NA and its stand-in among floats both have 1954 in their low bits.
constexpr std::uint32_t kNaFloat = 0x7fc007a2;

double widen(float value) {
  const bool na = (same_bits<std::uint32_t>(value) & 0x7fffffff) == kNaFloat;
  return na ? na_real() : value;
}

Index chunk_length(Type type) { return static_cast<Index>(Staging::kSmallBytes / size_of(type)); }

HostArray chunk_of(const HostArray& array, Type type, Index chunk) {
  const Index first = chunk * chunk_length(type);
  return array.part(first, std::min(chunk_length(type), array.length - first));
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
  BufferPtr buffer = allocate(type, from.length);
  const Memory memory = buffer->memory();
  const auto send = [&](Queue& queue, void* pinned, Index chunk) {
    const HostArray part = chunk_of(from, type, chunk);
    convert(part, {pinned, type, part.length});
    queue.upload(memory, chunk * Staging::kSmallBytes, pinned, part.length * size_of(type));
  };

  Staging& staging = context().staging();
  const Index chunks = divide_up(from.length, chunk_length(type));
  if (chunks == 1) {
    send(context().queue(), staging.small_area(buffer->bytes()), 0);
  } else if (chunks > 1) {
    staging.pipeline(
        chunks, [&](Staging::Slot& slot, Index chunk) { send(*slot.queue, slot.bytes(), chunk); },
        [](Staging::Slot& /*slot*/, Index /*chunk*/) {});
  }
  stats().bytes_uploaded += static_cast<Index>(buffer->bytes());
  return buffer;
}

void download(Buffer& from, Type type, Index first, const HostArray& to) {
  const Memory memory = from.memory();
  const std::size_t size = size_of(type);
  const auto request = [&](Queue& queue, void* pinned, Index chunk) {
    queue.download(pinned, memory, first * size + chunk * Staging::kSmallBytes,
                   chunk_of(to, type, chunk).length * size);
  };
  const auto receive = [&](void* pinned, Index chunk) {
    const HostArray part = chunk_of(to, type, chunk);
    convert({pinned, type, part.length}, part);
  };

  Staging& staging = context().staging();
  const Index chunks = divide_up(to.length, chunk_length(type));
  if (chunks == 1) {
    void* pinned = staging.small_area(to.length * size);
    request(context().queue(), pinned, 0);
    context().wait();
    receive(pinned, 0);
  } else if (chunks > 1) {
    context().wait();
    staging.pipeline(
        chunks,
        [&](Staging::Slot& slot, Index chunk) { request(*slot.queue, slot.bytes(), chunk); },
        [&](Staging::Slot& slot, Index chunk) { receive(slot.bytes(), chunk); });
  }
  stats().bytes_downloaded += to.length * static_cast<Index>(size);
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
