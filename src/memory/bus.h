// Moving bytes to and from buffers, wherever those are at present.
#pragma once

#include <functional>

#include "memory/buffer.h"

namespace gpufuse {

// Fills or reads `bytes` at `area`, which stand for the bytes from `first` on of the whole
// transfer. No element is split between two calls. They come from several threads, and must not
// call R.
using AreaStep = std::function<void(char* area, std::size_t first, std::size_t bytes)>;

AreaStep copier_from(const char* source);
AreaStep copier_to(char* target);

// A spilled buffer stays spilled. Offsets are in bytes, and reading waits.
void write_bytes(Buffer& to, std::size_t offset, std::size_t bytes, const AreaStep& fill);
void read_bytes(Buffer& from, std::size_t offset, std::size_t bytes, const AreaStep& take);
void copy_bytes(Buffer& to, std::size_t to_offset, Buffer& from, std::size_t from_offset,
                std::size_t bytes);

// From the memory of any open device.
void receive(Context& owner, Memory from, std::size_t offset, std::size_t bytes,
             const AreaStep& take);

}  // namespace gpufuse
