#include "user_kernels/launch_shape.h"

#include <algorithm>

namespace gpufuse::kernels {
namespace {

constexpr Index kDefaultGroup = 256;

Extents extents_of(const std::vector<Index>& sizes) {
  Extents extents{1, 1, 1};
  std::copy(sizes.begin(), sizes.end(), extents.begin());
  return extents;
}

std::string describe(const Extents& extents, std::size_t rank) {
  std::string words = text(extents[0]);
  for (std::size_t axis = 1; axis < 3; ++axis) {
    if (axis < rank || extents[axis] > 1) words += text(" x ", extents[axis]);
  }
  return words;
}

double volume(const Extents& extents) {
  return static_cast<double>(extents[0]) * static_cast<double>(extents[1]) *
         static_cast<double>(extents[2]);
}

// Doubles the axes in turn while they have work. The first gets a head start of 16, so that
// neighbouring work-items read neighbouring elements.
Extents grow_by_doubling(const Extents& global, Index most, bool exact, bool square,
                         const DeviceInfo& device) {
  Extents local{1, 1, 1};
  const auto grow = [&](int axis) {
    const Index next = local[axis] * 2;
    // A fixed size in one dimension spares CPU drivers a compilation for each.
    const bool useful =
        exact ? global[axis] % next == 0
              : local[axis] < global[axis] || (axis == 0 && global[1] * global[2] == 1);
    if (!useful || volume(local) * 2 > static_cast<double>(most) ||
        next > static_cast<Index>(device.max_group_shape[axis])) {
      return false;
    }
    local[axis] = next;
    return true;
  };
  while (!square && local[0] < 16 && grow(0)) continue;
  for (bool grown = true; grown;) {
    grown = false;
    for (int axis = 0; axis < 3; ++axis) grown = grow(axis) || grown;
  }
  return local;
}

Extents largest_divisors(const Extents& global, Index most, const DeviceInfo& device) {
  Extents local{};
  for (int axis = 0; axis < 3; ++axis) {
    Index size = std::min(most, static_cast<Index>(device.max_group_shape[axis]));
    while (global[axis] % size != 0) --size;
    local[axis] = size;
    most /= size;
  }
  return local;
}

Extents choose_local(const Extents& global, const GroupUse& use, Index local_elements,
                     Index allowed, const DeviceInfo& device) {
  if (use.required_shape) return *use.required_shape;
  if (use.indexing == GroupUse::one_group) return global;
  if (use.indexing == GroupUse::one_item_each) return {1, 1, 1};
  const Index most = std::min(kDefaultGroup, allowed);
  if (use.paddable) return grow_by_doubling(global, most, false, false, device);
  if (!use.uses_local_memory) return largest_divisors(global, most, device);
  // Such kernels mostly keep an element for each work-item, and halve the group to reduce it.
  if (local_elements == 0) return grow_by_doubling(global, most, true, true, device);
  if (global[1] == 1 && global[2] == 1 && local_elements <= allowed &&
      global[0] % local_elements == 0) {
    return {local_elements, 1, 1};
  }
  return grow_by_doubling(global, std::min(most, local_elements), true, true, device);
}

void check_local(const LaunchShape& shape, const Extents& global, const Extents& local,
                 const GroupUse& use, const KernelLimits& limits, const DeviceInfo& device) {
  const std::size_t rank = shape.global.size();
  const auto fail = [&](const std::string& fault, const char* hint = "") {
    const char* origin = !shape.local.empty() ? "`.local`"
                         : use.required_shape
                             ? "the kernel's `reqd_work_group_size`"
                             : "the one work-group that the kernel's indices imply";
    throw Error("size", text(origin, " is ", describe(local, rank), ", ", fault, ".", hint));
  };
  if (use.required_shape && local != *use.required_shape) {
    fail(text("but the kernel's `reqd_work_group_size` is ", describe(*use.required_shape, rank)));
  }
  if (volume(local) > static_cast<double>(device.max_group_size)) {
    fail(
        text("above the device's limit of ", device.max_group_size, " work-items in a work-group"));
  }
  if (!device.capabilities.understates_group_size &&
      volume(local) > static_cast<double>(limits.max_group_size)) {
    fail(
        text("above this kernel's limit of ", limits.max_group_size, " work-items in a work-group"),
        "\nIts registers or its `__launch_bounds__` set that limit.");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (local[axis] > static_cast<Index>(device.max_group_shape[axis])) {
      fail(text("above the device's limit of ", device.max_group_shape[axis],
                " work-items along axis ", axis + 1, " of a work-group"));
    }
    if (global[axis] % local[axis] != 0 && (!shape.local.empty() || !use.paddable)) {
      fail(text("which does not divide `.global`, ", describe(global, rank)),
           "\nLeave `.local` out, or round `.global` up and guard the kernel with `if (i < n)`.");
    }
  }
}

}  // namespace

Grid plan_grid(const LaunchShape& shape, const GroupUse& use, Index local_elements,
               const KernelLimits& limits, const DeviceInfo& device) {
  if (!shape.local.empty() && shape.local.size() != shape.global.size()) {
    throw Error("size", text("`.local` has ", shape.local.size(), " dimensions, and `.global` has ",
                             shape.global.size(), "."));
  }
  const Extents global = extents_of(shape.global);
  Grid grid;
  if (volume(global) == 0) {
    grid.groups[0] = 0;
    return grid;
  }
  if (volume(global) > 0x1p52)
    throw Error("size", "`.global` is above the limit of 2^52 work-items.");
  const auto allowed = static_cast<Index>(limits.max_group_size);
  const Extents local = shape.local.empty()
                            ? choose_local(global, use, local_elements, allowed, device)
                            : extents_of(shape.local);
  check_local(shape, global, local, use, limits, device);

  grid.rank = static_cast<int>(shape.global.size());
  for (int axis = 0; axis < 3; ++axis) {
    grid.group_shape[axis] = local[axis];
    grid.groups[axis] = divide_up(global[axis], local[axis]);
    // OpenCL states no limit, but drivers count groups in 32 bits.
    const std::size_t most = device.max_grid[axis] > 0 ? device.max_grid[axis] : INT_MAX;
    if (grid.groups[axis] > most) {
      throw Error("size", text("`.global` needs ", grid.groups[axis], " work-groups along axis ",
                               axis + 1, ", above the device's limit of ", most, "."));
    }
  }
  return grid;
}

}  // namespace gpufuse::kernels
