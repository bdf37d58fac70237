#include "memory/buffer.h"

#include <utility>

#include "memory/bus.h"
#include "memory/spill.h"

namespace gpufuse {

Buffer::Buffer(std::size_t bytes) : bytes_(bytes), scope_(HandleScope::innermost()) {
  Context& current = context();
  occupy(current, current.pool().take(bytes));
}

Buffer::Buffer(std::size_t bytes, std::shared_ptr<char> contents)
    : bytes_(bytes), spilled_(std::move(contents)) {}

Buffer::~Buffer() {
  if (owner_ != nullptr) vacate();
}

void Buffer::occupy(Context& owner, Pool::Block block) {
  owner_ = &owner;
  block_ = block;
  place_ = resident_buffers().insert(resident_buffers().end(), this);
}

void Buffer::vacate() {
  resident_buffers().erase(place_);
  std::exchange(owner_, nullptr)->pool().give_back(block_);
}

Memory Buffer::memory() {
  Context& current = context();
  if (owner_ != &current) {
    spill();
    // The buffer changes only once the copy is whole, so a failure or an interrupt loses nothing.
    const std::shared_ptr<char> contents = spilled_;
    const BufferPtr fresh = std::make_shared<Buffer>(bytes_);
    write_bytes(*fresh, 0, bytes_, copier_from(contents.get()));
    // A finalizer that ran meanwhile may have brought the contents back already.
    if (owner_ == nullptr) {
      occupy(current, fresh->block_);
      resident_buffers().erase(fresh->place_);
      fresh->owner_ = nullptr;
      spilled_.reset();
    }
  }
  touch();
  if (!HandleScope::is_open(scope_)) scope_ = HandleScope::innermost();
  return block_.memory;
}

void Buffer::spill() {
  if (owner_ == nullptr) return;
  std::shared_ptr<char> contents = allocate_host_bytes(bytes_);
  receive(*owner_, block_.memory, 0, bytes_, copier_to(contents.get()));
  spilled_ = std::move(contents);
  vacate();
}

void Buffer::touch() {
  std::list<Buffer*>& order = resident_buffers();
  if (owner_ != nullptr) order.splice(order.end(), order, place_);
}

namespace {

BufferPtr filled(BufferPtr buffer, std::uint32_t word) {
  if (buffer->bytes() > 0) context().queue().fill(buffer->memory(), 0, buffer->bytes(), word);
  return buffer;
}

}  // namespace

BufferPtr allocate(Type type, Index length) {
  if (part_type(type) == Type::float64 && !context().info().fp64) decline_doubles();
  BufferPtr buffer = std::make_shared<Buffer>(size_of(type) * length);
  return checks().poison_buffers ? filled(buffer, 0xffffffff) : buffer;
}

BufferPtr allocate_zeros(Type type, Index length) { return filled(allocate(type, length), 0); }

}  // namespace gpufuse
