#include "memory/bus.h"

#include <algorithm>
#include <atomic>

#include "memory/host.h"
#include "memory/trace.h"
#include "memory/workers.h"

namespace gpufuse {
namespace {

constexpr std::size_t kChunk = Staging::kSmallBytes;
// A thread's share at a time of a copy within the host: whole huge pages.
constexpr std::size_t kRun = std::size_t{4} << 20;

std::size_t chunk_bytes(std::size_t bytes, Index chunk) {
  return std::min(kChunk, bytes - chunk * kChunk);
}

// Holds the contents, since R may use the buffer while it is polled for an interrupt.
void on_host(const std::shared_ptr<char> contents, std::size_t offset, std::size_t bytes,
             const AreaStep& step) {
  std::atomic<std::size_t> next{0};
  const Index threads = std::min<Index>(divide_up(bytes, kRun), host::threads());
  share_among_threads(static_cast<int>(threads), [&](int worker) {
    try {
      for (std::size_t first = 0; (first = next.fetch_add(kRun)) < bytes;) {
        step(contents.get() + offset + first, first, std::min(kRun, bytes - first));
        if (worker == 0 && bytes > kRun) host::check_interrupt();
      }
    } catch (...) {
      next = bytes;
      throw;
    }
  });
}

void send(Memory to, std::size_t offset, std::size_t bytes, const AreaStep& fill) {
  const Span span(Activity::transfer, "upload");
  const auto send_chunk = [&](Queue& queue, char* pinned, Index chunk) {
    fill(pinned, chunk * kChunk, chunk_bytes(bytes, chunk));
    queue.upload(to, offset + chunk * kChunk, pinned, chunk_bytes(bytes, chunk));
  };
  Staging& staging = context().staging();
  if (bytes > kChunk) {
    staging.pipeline(
        divide_up(bytes, kChunk),
        [&](Staging::Slot& slot, Index chunk) { send_chunk(*slot.queue, slot.bytes(), chunk); },
        [](Staging::Slot& /*slot*/, Index /*chunk*/) {});
  } else if (bytes > 0) {
    send_chunk(context().queue(), static_cast<char*>(staging.small_area(bytes)), 0);
  }
  stats().bytes_uploaded += static_cast<Index>(bytes);
}

}  // namespace

AreaStep copier_from(const char* source) {
  return [source](char* area, std::size_t first, std::size_t bytes) {
    std::memcpy(area, source + first, bytes);
  };
}

AreaStep copier_to(char* target) {
  return [target](char* area, std::size_t first, std::size_t bytes) {
    std::memcpy(target + first, area, bytes);
  };
}

void receive(Context& owner, Memory from, std::size_t offset, std::size_t bytes,
             const AreaStep& take) {
  const Span span(Activity::transfer, "download");
  const auto request = [&](Queue& queue, char* pinned, Index chunk) {
    queue.download(pinned, from, offset + chunk * kChunk, chunk_bytes(bytes, chunk));
  };
  if (bytes > kChunk) {
    owner.wait();
    owner.staging().pipeline(
        divide_up(bytes, kChunk),
        [&](Staging::Slot& slot, Index chunk) { request(*slot.queue, slot.bytes(), chunk); },
        [&](Staging::Slot& slot, Index chunk) {
          take(slot.bytes(), chunk * kChunk, chunk_bytes(bytes, chunk));
        });
  } else if (bytes > 0) {
    char* pinned = static_cast<char*>(owner.staging().small_area(bytes));
    request(owner.queue(), pinned, 0);
    owner.wait();
    take(pinned, 0, bytes);
  }
  stats().bytes_downloaded += static_cast<Index>(bytes);
}

void write_bytes(Buffer& to, std::size_t offset, std::size_t bytes, const AreaStep& fill) {
  if (to.spilled()) return on_host(to.spilled(), offset, bytes, fill);
  send(to.memory(), offset, bytes, fill);
}

void read_bytes(Buffer& from, std::size_t offset, std::size_t bytes, const AreaStep& take) {
  const Memory memory = from.spilled() ? Memory::none : from.memory();
  if (memory != Memory::none) return receive(context(), memory, offset, bytes, take);
  // The kernels that made the values may have left warnings.
  if (Context* open = context_if_open(); open != nullptr && open->warnings().are_expected())
    open->wait();
  on_host(from.spilled(), offset, bytes, take);
}

void copy_bytes(Buffer& to, std::size_t to_offset, Buffer& from, std::size_t from_offset,
                std::size_t bytes) {
  if (const std::shared_ptr<char> source = from.spilled()) {
    write_bytes(to, to_offset, bytes, copier_from(source.get() + from_offset));
  } else if (const std::shared_ptr<char> target = to.spilled()) {
    read_bytes(from, from_offset, bytes, copier_to(target.get() + to_offset));
  } else if (bytes > 0) {
    context().queue().copy(to.memory(), to_offset, from.memory(), from_offset, bytes);
  }
}

}  // namespace gpufuse
