// Device memory in size classes, reused without splitting.
#pragma once

#include <chrono>
#include <unordered_map>
#include <vector>

#include "backend/backend.h"

namespace gpufuse {

// R's collector cannot see device bytes, so the pool runs it: now and then within a time budget,
// and always before giving up.
class Pool {
 public:
  struct Block {
    Memory memory = Memory::none;
    std::size_t bytes = 0;
  };
  struct Usage {
    std::size_t used = 0;
    std::size_t cached = 0;
    std::size_t peak = 0;
  };

  Pool(Device& device, const DeviceInfo& info) : device_(device), info_(info) {}

  // Finalizers run inside this call, and they call give_back().
  Block take(std::size_t bytes);
  void give_back(Block block);
  // Returns the cached blocks to the driver.
  void trim();

  std::size_t limit() const;
  const Usage& usage() const { return usage_; }
  void reset_peak() { usage_.peak = usage_.used; }

 private:
  using Clock = std::chrono::steady_clock;

  Memory find(std::size_t bytes, std::size_t limit);
  Memory reuse(std::size_t bytes);
  Memory allocate(std::size_t bytes, std::size_t limit);
  void collect(bool full);

  Device& device_;
  const DeviceInfo& info_;
  std::unordered_map<std::size_t, std::vector<Memory>> cache_;
  Usage usage_;
  std::size_t taken_since_collection_ = 0;
  Clock::time_point next_collection_;
};

}  // namespace gpufuse
