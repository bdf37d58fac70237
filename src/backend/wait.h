// Waiting for a device without burning a core.
#pragma once

#include <chrono>
#include <functional>

#include "backend/backend.h"

namespace gpufuse {

// The longest that a wait goes without looking for an interrupt.
inline constexpr std::chrono::milliseconds kInterruptPeriod{20};

// Calls `done` until it returns true.
void poll_until(const std::function<bool()>& done, Wait how);

}  // namespace gpufuse
