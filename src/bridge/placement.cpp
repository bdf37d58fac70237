// Small work stays on the host and large work goes to the device. Work in between gains only when
// it is repeated, since opening the device and compiling take as long as thousands of such calls.
// So it stays on the host until the time spent there would have paid for them (the rent-or-buy
// rule of Karlin, Manasse, Rudolph and Sleator, 1988).
//
// Times are estimated and never measured, so that a script gives the same bits on every run.
// bench/break-even.R measures the figures behind the constants.
#include "bridge/placement.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "bridge/altrep.h"
#include "bridge/callers.h"
#include "bridge/settings.h"
#include "memory/context.h"
#include "memory/heuristics.h"

namespace gpufuse {
namespace {

struct Costs {
  // The size at which a launch and a wait take as long as base R's simplest loops.
  double least_size;
  // Of nanoseconds: opening the device, and compiling a loop's few kernels.
  double opening;
  double compiling;
};
constexpr Costs kGpu{kSmallLength, 300e6, 300e6};
constexpr Costs kCpu{2e5, 100e6, 1500e6};

constexpr double kLargeSize = 1e6;
// Nanoseconds of base R from which one call gains, however short its arrays.
constexpr double kHeavyCall = 1e6;

using Account = Heuristics::Account;

// The arrays of one data set have a few sizes, so an account for each size keeps a long
// computation from sending an unrelated short one to the compiler. The first and the last are
// never used, so that each has two neighbours.
Account* account_for(double size) {
  static_assert(kLargeSize < 1 << 20);
  const double place = Heuristics::kAccountsPerDoubling * std::log2(std::max(size, 1.0));
  return &heuristics().accounts.at(1 + static_cast<int>(place));
}

bool is_small(const Work& work, const Costs& costs) {
  return work.size < costs.least_size && work.nanoseconds < kHeavyCall;
}

bool has_paid(const Account& account, const Costs& costs) {
  return account.nanoseconds >=
         costs.compiling + (context_if_open() == nullptr ? costs.opening : 0);
}

bool device_is_a_cpu() {
  const int position = chosen_device();
  return position >= 0 && found_devices().devices[position].info.type == "cpu";
}

bool middling_work_moves(const Work& work) {
  Account* account = account_for(work.size);
  account->nanoseconds += work.nanoseconds;
  // Whoever watches the host route wants to know whether the code can run on the device.
  const bool due = work.resident || account[-1].moved || account->moved || account[1].moved ||
                   host_route_is_watched();
  // Learning the kind of device starts its driver, so until then it is taken for a GPU.
  if (!due && !has_paid(*account, kGpu)) return false;
  if (host_route_is_watched()) return true;
  if (chosen_device() < 0 || (work.dense && device_is_a_cpu())) return false;
  const Costs& costs = device_is_a_cpu() ? kCpu : kGpu;
  if (is_small(work, costs) || (!due && !has_paid(*account, costs))) return false;
  if (work.nanoseconds > 0) account->moved = true;
  return true;
}

bool worth_the_device(const Work& work) {
  if (const std::optional<double> least = given_min_length()) return work.elements >= *least;
  if (is_small(work, kGpu)) return false;
  if (work.size < kLargeSize) return middling_work_moves(work);
  return !work.dense || host_route_is_watched() || !device_is_a_cpu();
}

}  // namespace

Work work_on(const std::vector<SEXP>& operands, double weight, double count) {
  Work work;
  work.size = count;
  for (SEXP x : operands) {
    work.size = std::max(work.size, static_cast<double>(Rf_xlength(x)));
    SEXP altrep = find_altrep(x);
    work.resident = work.resident || (altrep != nullptr && has_node(altrep));
  }
  work.kept_on_host = stays_with_host_reader(operands, weight, work.size);
  work.elements = work.size;
  work.nanoseconds = work.size > 0 ? work.size * weight : 0;
  return work;
}

Place place(const Work& work) {
  if (work.kept_on_host || !worth_the_device(work)) return Place::host;
  return chosen_device() >= 0 ? Place::device : Place::host_route;
}

bool may_move_later(double length) { return length >= kSmallLength && !given_min_length(); }

}  // namespace gpufuse
