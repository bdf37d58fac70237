#include "bridge/collector.h"

#include <algorithm>
#include <utility>

#include "memory/host.h"
#include "memory/spill.h"

namespace gpufuse {
namespace {

bool collection_owed = false;
// Bytes that the last of these collections left in use.
std::size_t live = 0;

}  // namespace

void owe_collection() { collection_owed = true; }

void collect_if_owed() {
  if (!std::exchange(collection_owed, false) || context_if_open() == nullptr) return;
  collect_spilled_garbage(0);
  const Pool& pool = context().pool();
  live = std::min(live, pool.usage().used);
  // Collections are slow, so they wait until half of what was free has gone.
  const std::size_t crowded = (live + pool.limit()) / 2;
  if (pool.usage().used <= crowded) return;
  host::collect_garbage(false);
  if (pool.usage().used > (live + crowded) / 2) host::collect_garbage(true);
  live = pool.usage().used;
}

}  // namespace gpufuse
