#include "memory/context.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <cctype>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

namespace gpufuse {
namespace {

struct State {
  std::optional<Discovery> discovery;
  std::optional<int> chosen;
  std::map<int, Context> contexts;
  Context* current = nullptr;
  Context* last_opened = nullptr;
  bool forked = false;
};

// Never destroyed: drivers shut down in their own order when the process ends.
State& state() {
  static State& instance = *new State;
  return instance;
}

int position_of(std::string choice) {
  for (char& c : choice) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (choice == "none") return -1;
  const Discovery& found = found_devices();
  const int count = static_cast<int>(found.devices.size());
  if (choice.empty()) return count > 0 ? 0 : -1;

  std::string known;
  for (int i = 0; i < count; ++i) {
    const DeviceInfo& info = found.devices[i].info;
    if (choice == info.backend || choice == std::to_string(i + 1)) return i;
    known += text("\nDevice ", i + 1, " is ", info.name, " (\"", info.backend, "\").");
  }
  for (const std::string& note : found.notes) known += text("\n", note, ".");
  throw Error("device", text("there is no device \"", choice, "\".", known,
                             "\n\"none\" runs everything on the host."));
}

}  // namespace

Stats& stats() {
  static Stats instance;
  return instance;
}

Checks& checks() {
  static Checks instance;
  return instance;
}

Context::Context(const FoundDevice& found)
    : info_(found.info),
      device_(found.open(info_)),
      pool_(*device_, info_),
      staging_(*device_),
      warnings_(*device_, staging_) {}

int Context::group_size() const {
  std::size_t size = is_cpu() ? 64 : 256;
  while (size > info_.max_group_size) size /= 2;
  return static_cast<int>(size);
}

const Discovery& found_devices() {
  std::optional<Discovery>& discovery = state().discovery;
  if (!discovery) {
    discovery = discover_devices();
#ifndef _WIN32
    pthread_atfork(nullptr, nullptr, [] { state().forked = true; });
#endif
  }
  return *discovery;
}

int add_device(FoundDevice device) {
  const int position = static_cast<int>(found_devices().devices.size());
  state().discovery->devices.push_back(std::move(device));
  return position;
}

void choose_device(const std::string& choice) {
  const int position = position_of(choice);
  if (position >= 0 && state().forked) {
    throw Error("device",
                "a forked process cannot use a device once its parent has looked for one.\n"
                "Fork earlier, or start new processes, as `future::multisession` does.");
  }
  if (Context* previous = context_if_open()) {
    try {
      previous->wait();
      previous->pool().trim();
    } catch (const Error&) {
      // A device that has faulted can still be left. Its arrays report the fault when next used.
    }
  }
  state().chosen = position;
  state().current = position >= 0 ? nullptr : state().last_opened;
}

int chosen_device() {
  if (state().forked) return -1;
  if (!state().chosen) {
    const char* choice = std::getenv("GPUFUSE_DEVICE");
    choose_device(choice != nullptr ? choice : "");
  }
  return *state().chosen;
}

Context& context() {
  if (Context* open = context_if_open()) return *open;
  if (state().forked) {
    throw Error("device",
                "a forked process cannot reach data that only its parent's device holds.\n"
                "Fetch the array with `x[]` before forking.");
  }
  const int position = chosen_device();
  if (position < 0) throw Declined("there is no device");
  auto& contexts = state().contexts;
  state().current = state().last_opened =
      &contexts.try_emplace(position, found_devices().devices[position]).first->second;
  return *state().current;
}

Context* context_if_open() { return state().forked ? nullptr : state().current; }

bool is_forked() { return state().forked; }

}  // namespace gpufuse
