#include "memory/pool.h"

#include <algorithm>
#include <limits>

#include "memory/host.h"

namespace gpufuse {
namespace {

// Less possible garbage than this is not worth a collection.
constexpr std::size_t kWorthCollecting = std::size_t{64} << 20;
// The pause after a collection, in units of its duration, which keeps the collector under 10%.
constexpr int kPauseAfterCollection = 12;

// Eight classes to a power of two, so that at most an eighth is wasted.
std::size_t size_class(std::size_t bytes) {
  std::size_t step = 512;
  while (step * 16 < bytes) step *= 2;
  return std::max<std::size_t>(1, (bytes + step - 1) / step) * step;
}

std::string bytes_text(std::size_t bytes) { return format_bytes(static_cast<double>(bytes)); }

}  // namespace

std::size_t Pool::limit() const {
  const std::size_t chosen = host::memory_limit();
  if (chosen != std::numeric_limits<std::size_t>::max()) return std::min(chosen, info_.memory);
  // A CPU device shares R's memory, and running out there kills the process.
  return info_.type == "cpu" ? info_.memory / 2 : info_.memory;
}

Pool::Block Pool::take(std::size_t bytes) {
  const std::size_t allowed = limit();
  const std::size_t largest = std::min(allowed, info_.max_allocation);
  Block block;
  if (bytes <= largest) {
    block.bytes = std::min(size_class(bytes), largest);
    block.memory = find(block.bytes, allowed);
  }
  if (block.memory == Memory::none) {
    throw OutOfMemory(text("the device has no room for ", bytes_text(bytes), ".\nArrays hold ",
                           bytes_text(usage_.used), " of the ", bytes_text(allowed),
                           " allowed, and one array may take ", bytes_text(largest), "."));
  }
  usage_.used += block.bytes;
  usage_.peak = std::max(usage_.peak, usage_.used);
  taken_since_collection_ += block.bytes;
  return block;
}

Memory Pool::find(std::size_t bytes, std::size_t limit) {
  if (usage_.used + usage_.cached > limit) trim();
  Memory memory = reuse(bytes);
  if (memory != Memory::none) return memory;

  const bool due = taken_since_collection_ >= kWorthCollecting && Clock::now() >= next_collection_;
  if (due || taken_since_collection_ > limit / 4) {
    // Garbage that has survived once needs a full collection.
    collect(due && usage_.used > limit / 2);
    memory = reuse(bytes);
    if (memory != Memory::none) return memory;
  }
  // Sizes that nobody asks for any more must not crowd out the libraries and other programs.
  if (usage_.cached > limit / 4) trim();
  memory = allocate(bytes, limit);

  for (const bool full : {false, true}) {
    if (memory != Memory::none) break;
    collect(full);
    memory = reuse(bytes);
    if (memory != Memory::none) break;
    trim();
    memory = allocate(bytes, limit);
  }
  return memory;
}

Memory Pool::reuse(std::size_t bytes) {
  const auto found = cache_.find(bytes);
  if (found == cache_.end() || found->second.empty()) return Memory::none;
  const Memory memory = found->second.back();
  found->second.pop_back();
  usage_.cached -= bytes;
  return memory;
}

Memory Pool::allocate(std::size_t bytes, std::size_t limit) {
  if (usage_.used + usage_.cached + bytes > limit) return Memory::none;
  try {
    return device_.allocate(bytes);
  } catch (const OutOfMemory&) {
    return Memory::none;
  }
}

void Pool::collect(bool full) {
  const Clock::time_point start = Clock::now();
  host::collect_garbage(full);
  const Clock::time_point end = Clock::now();
  next_collection_ = end + (end - start) * kPauseAfterCollection;
  taken_since_collection_ = 0;
}

void Pool::give_back(Block block) {
  cache_[block.bytes].push_back(block.memory);
  usage_.used -= block.bytes;
  usage_.cached += block.bytes;
}

void Pool::trim() {
  if (usage_.cached == 0) return;
  device_.queue().wait();
  for (const auto& size : cache_) {
    for (const Memory memory : size.second) device_.release(memory);
  }
  cache_.clear();
  usage_.cached = 0;
}

}  // namespace gpufuse
