#include "schedule/doubles.h"

#include <algorithm>

namespace gpufuse {
namespace {

bool has_doubles(const Node& node) {
  return part_type(node.type) == Type::float64 ||
         std::any_of(node.inputs.begin(), node.inputs.end(),
                     [](const NodePtr& input) { return has_doubles(*input); });
}

}  // namespace

void decline_doubles() { throw Declined("the device has no double precision"); }

bool beyond_the_device(const Node& node) { return !context().info().fp64 && has_doubles(node); }

void on_device_with_doubles(const std::function<void()>& work) {
  const std::vector<FoundDevice>& devices = found_devices().devices;
  const auto able = std::find_if(devices.begin(), devices.end(),
                                 [](const FoundDevice& device) { return device.info.fp64; });
  if (able == devices.end()) decline_doubles();
  const std::string chosen = chosen_device() < 0 ? "none" : text(chosen_device() + 1);
  choose_device(text(able - devices.begin() + 1));
  try {
    work();
  } catch (...) {
    choose_device(chosen);
    throw;
  }
  choose_device(chosen);
}

}  // namespace gpufuse
