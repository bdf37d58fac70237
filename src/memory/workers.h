// The host threads of transfers and long draws. They are kept, since starting them costs as much as
// moving 30 MB.
#pragma once

#include <cstddef>
#include <functional>

namespace gpufuse {

// Calls work(0) on this thread, and meanwhile work(1) up to work(count - 1) on others. A call that
// has not begun when work(0) returns is left out, so the calls must share out their task as they
// go. Waits for those that began, and rethrows an exception of any.
void share_among_threads(int count, const std::function<void(int worker)>& work);

// Calls work(first, end) for each run of `chunk` positions up to `length`, on up to `threads`.
void share_chunks(std::size_t length, std::size_t chunk, int threads,
                  const std::function<void(std::size_t first, std::size_t end)>& work);

}  // namespace gpufuse
