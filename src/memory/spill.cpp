#include "memory/spill.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <vector>

#include "memory/collector.h"
#include "memory/heuristics.h"
#include "memory/transfer.h"

namespace gpufuse {
namespace {

// Asking the system what is free costs more than allocating less than this.
constexpr std::size_t kWorthAsking = std::size_t{16} << 20;
// Spilled bytes may grow to twice what a full collection left, and this much more.
constexpr std::size_t kGarbageAllowed = std::size_t{128} << 20;
constexpr int kBackoffStep = 3;
constexpr int kMostBackoffBits = 9;

std::uint64_t scopes_made = 0;
std::size_t on_host = 0;
// available_bytes() is divided by 2 to this power. It is -1 outside a ChunkBackoff.
int backoff_bits = -1;

// Like the list of buffers, never destroyed: R may run finalizers after static destructors.
std::vector<std::uint64_t>& open_scopes() {
  static auto& scopes = *new std::vector<std::uint64_t>;
  return scopes;
}

bool is_in(const Buffer& buffer, const Pool& pool) { return &buffer.owner()->pool() == &pool; }

// The number after `key` in one of Linux's reports, or its first word if `key` is empty.
double reported(const char* path, const std::string& key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) continue;
  double value = 0;
  return file >> value ? value : otherwise;
}

// Linux grants any allocation, and kills a process that then outgrows the machine or its
// container. A tenth is left for R.
double host_room() {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  const double machine =
      reported("/proc/meminfo", "MemAvailable:", kAny) + reported("/proc/meminfo", "SwapFree:", 0);
  const double container = reported("/sys/fs/cgroup/memory.max", "", kAny) -
                           reported("/sys/fs/cgroup/memory.stat", "anon", 0);
  return 0.9 * std::max(0.0, std::min(1024 * machine, container));
}

[[noreturn]] void refuse(std::size_t bytes) {
  const double room = host_room();
  throw OutOfMemory(
      text("the host has no room for ", format_bytes(static_cast<double>(bytes)), ".",
           std::isinf(room) ? "" : text("\nIt has ", format_bytes(room), " available."),
           "\nNo array has been lost."));
}

}  // namespace

bool host_can_take(std::size_t bytes) {
  return bytes < kWorthAsking || static_cast<double>(bytes) <= host_room();
}

HandleScope::HandleScope() : depth_(open_scopes().size()) {
  open_scopes().push_back(++scopes_made);
}

// This also ends any inner scope that one of R's jumps has passed over.
HandleScope::~HandleScope() { open_scopes().resize(depth_); }

std::uint64_t HandleScope::innermost() { return open_scopes().empty() ? 0 : open_scopes().back(); }

bool HandleScope::is_open(std::uint64_t scope) {
  return std::binary_search(open_scopes().begin(), open_scopes().end(), scope);
}

ChunkBackoff::ChunkBackoff() : outermost_(backoff_bits < 0) {
  backoff_bits = std::max(backoff_bits, 0);
}

ChunkBackoff::~ChunkBackoff() {
  if (outermost_) backoff_bits = -1;
}

bool ChunkBackoff::can_increase() const { return outermost_ && backoff_bits < kMostBackoffBits; }

void ChunkBackoff::increase() { backoff_bits += kBackoffStep; }

std::list<Buffer*>& resident_buffers() {
  static auto& buffers = *new std::list<Buffer*>;
  return buffers;
}

std::size_t pinned_bytes(const Pool& pool) {
  std::size_t bytes = 0;
  for (const Buffer* buffer : resident_buffers()) {
    if (is_in(*buffer, pool) && HandleScope::is_open(buffer->scope())) {
      bytes += Pool::size_class(buffer->bytes());
    }
  }
  return bytes;
}

std::size_t available_bytes() {
  const Pool& pool = context().pool();
  const std::size_t limit = pool.limit();
  return (limit - std::min(limit, pinned_bytes(pool))) >> std::max(backoff_bits, 0);
}

bool spill_oldest(const Pool& pool) {
  for (Buffer* buffer : resident_buffers()) {
    if (!is_in(*buffer, pool) || HandleScope::is_open(buffer->scope())) continue;
    // R handles events during a transfer, and might finalize the array.
    buffer->shared_from_this()->spill();
    return true;
  }
  return false;
}

void require_host_room(std::size_t bytes) {
  if (!host_can_take(bytes)) refuse(bytes);
}

std::shared_ptr<char> allocate_host_bytes(std::size_t bytes) {
  require_host_room(bytes);
  char* start = static_cast<char*>(std::malloc(bytes + 1));
  if (start == nullptr) refuse(bytes);
  prefer_huge_pages({start, Type::integer, static_cast<Index>(bytes / sizeof(int))});
  on_host += bytes;
  return {start, [bytes](char* contents) {
            std::free(contents);
            on_host -= bytes;
          }};
}

std::size_t spilled_bytes() { return on_host; }

void collect_spilled_garbage(std::size_t more) {
  std::size_t& kept = heuristics().live_spilled_bytes;
  kept = std::min(kept, on_host + more);
  const auto exceeds = [&](std::size_t times) {
    return on_host > 0 &&
           (on_host + more > times * (2 * kept + kGarbageAllowed) || !host_can_take(more));
  };
  if (exceeds(1)) collect_garbage(false);
  if (!exceeds(full_collection_is_due() ? 1 : 2)) return;
  collect_garbage(true);
  postpone_full_collections();
  kept = on_host + more;
}

BufferPtr allocate_on_host(Type type, Index length) {
  const std::size_t bytes = size_of(type) * length;
  collect_spilled_garbage(bytes);
  return std::make_shared<Buffer>(bytes, allocate_host_bytes(bytes));
}

BufferPtr allocate_anywhere(Type type, Index length, std::size_t spare) {
  const std::size_t bytes = size_of(type) * length;
  try {
    if (spare == 0 || bytes + spare <= available_bytes()) return allocate(type, length);
  } catch (const OutOfMemory&) {
    // The host takes it.
  }
  return allocate_on_host(type, length);
}

}  // namespace gpufuse
