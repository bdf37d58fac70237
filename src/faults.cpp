// Exports: devices that fail on request, for tests.
#include "backend/faulty.h"
#include "codegen/pacing.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// Lists a faulty twin of the current device, and returns its id.
// [[Rcpp::export(rng = false)]]
int cpp_add_faulty_device(bool fp64 = true) {
  return add_device(faulty_device(found_devices().devices.at(chosen_device()), fp64)) + 1;
}

// See Faults. Returns the number of calls that the last plan counted.
// [[Rcpp::export(rng = false)]]
double cpp_inject(const std::string& call = "", Index first = 0, Index last = 0) {
  Faults& plan = faults();
  plan.call = call;
  plan.first = first;
  plan.last = last;
  return static_cast<double>(plan.calls.exchange(0));
}

// [[Rcpp::export(rng = false)]]
double cpp_faulty_blocks() { return static_cast<double>(faults().blocks); }

// [[Rcpp::export(rng = false)]]
void cpp_set_brief_work(double work) { force_brief_work(work); }
