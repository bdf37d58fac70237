#include "memory/buffer.h"

#include <utility>
#include <vector>

namespace gpufuse {

Buffer::Buffer(std::size_t bytes)
    : owner_(&context()), block_(owner_->pool().take(bytes)), bytes_(bytes) {}

Buffer::~Buffer() { owner_->pool().give_back(block_); }

Memory Buffer::memory() {
  Context& current = context();
  if (owner_ == &current) return block_.memory;

  Buffer moved(bytes_);
  if (bytes_ > 0) {
    std::vector<char> contents(bytes_);
    owner_->queue().download(contents.data(), block_.memory, 0, bytes_);
    owner_->queue().wait();
    current.queue().upload(moved.block_.memory, 0, contents.data(), bytes_);
    current.queue().wait();
    stats().bytes_downloaded += static_cast<Index>(bytes_);
    stats().bytes_uploaded += static_cast<Index>(bytes_);
  }
  std::swap(owner_, moved.owner_);
  std::swap(block_, moved.block_);
  return block_.memory;
}

namespace {

BufferPtr filled(BufferPtr buffer, std::uint32_t word) {
  if (buffer->bytes() > 0) context().queue().fill(buffer->memory(), 0, buffer->bytes(), word);
  return buffer;
}

}  // namespace

BufferPtr allocate(Type type, Index length) {
  BufferPtr buffer = std::make_shared<Buffer>(size_of(type) * length);
  return checks().poison_buffers ? filled(buffer, 0xffffffff) : buffer;
}

BufferPtr allocate_zeros(Type type, Index length) { return filled(allocate(type, length), 0); }

}  // namespace gpufuse
