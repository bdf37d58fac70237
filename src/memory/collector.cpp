#include "memory/collector.h"

#include <algorithm>
#include <utility>

#include "memory/heuristics.h"
#include "memory/host.h"
#include "memory/spill.h"

namespace gpufuse {
namespace {

using Clock = Heuristics::Clock;

// The pause after a collection, in units of its duration, which keeps the collector under 10%.
constexpr int kPauseAfterCollection = 16;

}  // namespace

void collect_garbage(bool full) {
  const Clock::time_point start = Clock::now();
  host::collect_garbage(full);
  const Clock::time_point end = Clock::now();
  Clock::duration took = end - start;
  // Now and then R turns a light collection into a full one. A pause for that would let garbage
  // fill the device, so the shorter of the last two counts.
  if (!full) took = std::min({took, std::exchange(heuristics().last_light_collection, took)});
  heuristics().next_collection = end + took * kPauseAfterCollection;
}

bool collection_is_due() { return Clock::now() >= heuristics().next_collection; }

void postpone_full_collections() {
  heuristics().next_full_collection = heuristics().next_collection;
}

bool full_collection_is_due() { return Clock::now() >= heuristics().next_full_collection; }

void owe_collection() { heuristics().collection_owed = true; }

void collect_if_owed() {
  if (!std::exchange(heuristics().collection_owed, false) || context_if_open() == nullptr) return;
  collect_spilled_garbage(0);
  const Pool& pool = context().pool();
  std::size_t& live = heuristics().live_device_bytes;
  live = std::min(live, pool.usage().used);
  // Collections are slow, so they wait until half of what was free has gone.
  const std::size_t crowded = (live + pool.limit()) / 2;
  if (pool.usage().used <= crowded) return;
  collect_garbage(false);
  if (pool.usage().used > (live + crowded) / 2) collect_garbage(true);
  live = pool.usage().used;
}

}  // namespace gpufuse
