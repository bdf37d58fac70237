// An owned block of device memory, whose contents may be spilled to the host.
#pragma once

#include <list>
#include <memory>

#include "memory/context.h"

namespace gpufuse {

// Made only by std::make_shared. memory/spill.h says when a buffer may be spilled.
class Buffer final : public Resource, public std::enable_shared_from_this<Buffer> {
 public:
  explicit Buffer(std::size_t bytes);
  // Starts out spilled, to `contents`.
  Buffer(std::size_t bytes, std::shared_ptr<char> contents);
  ~Buffer() override;

  // On the current device: contents that the host or an earlier device holds move here first. The
  // handle is valid until the innermost HandleScope ends, at the latest on the return to R.
  Memory memory();
  std::size_t bytes() const { return bytes_; }

  // The contents if they are on the host, else null.
  const std::shared_ptr<char>& spilled() const { return spilled_; }
  // The device that holds them, else null.
  Context* owner() const { return owner_; }
  void spill();
  // Makes it the last to be spilled.
  void touch();
  // The HandleScope in which a handle was last given out.
  std::uint64_t scope() const { return scope_; }

 private:
  void occupy(Context& owner, Pool::Block block);
  void vacate();

  std::size_t bytes_;
  Context* owner_ = nullptr;
  Pool::Block block_;
  std::list<Buffer*>::iterator place_;  // in resident_buffers()
  std::uint64_t scope_ = 0;
  std::shared_ptr<char> spilled_;
};

using BufferPtr = std::shared_ptr<Buffer>;

// On the device. The contents are undefined. May run R's collector, and spill other buffers.
// Throws Declined for a type that the device lacks.
BufferPtr allocate(Type type, Index length);
BufferPtr allocate_zeros(Type type, Index length);

}  // namespace gpufuse
