// Which buffers leave a full device, and the host memory that takes them.
#pragma once

#include <list>
#include <memory>

#include "memory/buffer.h"

namespace gpufuse {

// Kernels and libraries take raw handles, so a buffer that is made, or gives out its handle, while
// a scope is the innermost stays on the device until that scope ends. Every call from R is one.
class HandleScope final : public Resource {
 public:
  HandleScope();
  ~HandleScope() override;

  // Scopes are numbered from 1.
  static std::uint64_t innermost();
  static bool is_open(std::uint64_t scope);

 private:
  std::size_t depth_;
};

// Makes available_bytes() report ever less, for a device of which other programs hold a part.
class ChunkBackoff final : public Resource {
 public:
  ChunkBackoff();
  ~ChunkBackoff() override;
  // Only the outermost can.
  bool can_increase() const;
  void increase();

 private:
  bool outermost_;
};

// Those on any device, the least recently used first.
std::list<Buffer*>& resident_buffers();
// What open scopes keep in the pool.
std::size_t pinned_bytes(const Pool& pool);
// What the current device's limit leaves beside that.
std::size_t available_bytes();
// False if no buffer of the pool may leave. Throws OutOfMemory if the host is full too.
bool spill_oldest(const Pool& pool);

// Throws OutOfMemory if filling that much new host memory might have the system end the process.
void require_host_room(std::size_t bytes);
bool host_can_take(std::size_t bytes);
// Counted by spilled_bytes().
std::shared_ptr<char> allocate_host_bytes(std::size_t bytes);
std::size_t spilled_bytes();
// R's collector cannot see spilled bytes either. Runs it if `more` would take them well beyond
// what it last left.
void collect_spilled_garbage(std::size_t more);

// A buffer that starts out spilled.
BufferPtr allocate_on_host(Type type, Index length);
// On the device if it can take the buffer, with `spare` bytes to spare.
BufferPtr allocate_anywhere(Type type, Index length, std::size_t spare = 0);

}  // namespace gpufuse
