// An owned block of device memory.
#pragma once

#include <memory>

#include "memory/context.h"

namespace gpufuse {

class Buffer final : public Resource {
 public:
  explicit Buffer(std::size_t bytes);
  ~Buffer() override;

  // On the current device: contents that an earlier device holds move here first.
  Memory memory();
  std::size_t bytes() const { return bytes_; }

 private:
  Context* owner_;
  Pool::Block block_;
  std::size_t bytes_;
};

using BufferPtr = std::shared_ptr<Buffer>;

// The contents are undefined. May run R's collector.
BufferPtr allocate(Type type, Index length);
BufferPtr allocate_zeros(Type type, Index length);

}  // namespace gpufuse
