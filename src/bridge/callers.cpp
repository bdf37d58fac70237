#include "bridge/callers.h"

#include <algorithm>

#include "bridge/array.h"
#include "bridge/placement.h"
#include "bridge/settings.h"
#include "bridge/syntax.h"
#include "bridge/uploads.h"
#include "memory/heuristics.h"

namespace gpufuse {
namespace {

// Base R's nanoseconds for an element, up to which work gains less than a round trip costs.
constexpr double kLightWeight = 10;
// A function that reads its data once and then iterates gets the device back after so many calls.
constexpr int kCallsPerRead = 64;
// After so many reads, even arrays that the device still holds are worked on by the host.
constexpr int kRepeatedReads = 3;

// A weak reference to the frame of the package's call, whose variables it must not keep alive.
Rcpp::RObject& reader() {
  static auto& reference = *new Rcpp::RObject;
  return reference;
}

SEXP reader_frame() {
  return heuristics().host_reader.reads > 0 ? R_WeakRefKey(reader()) : R_NilValue;
}

SEXP call_with(const char* function, SEXP argument) {
  const Rcpp::Shield<SEXP> kept(argument);
  return eval_in_package(Rcpp::Shield<SEXP>(Rf_lang2(Rf_install(function), kept)));
}

// `frame` is that of the package's call, or NULL.
void note_reader(SEXP frame) {
  if (Rf_isNull(frame)) return;
  Heuristics::HostReader& state = heuristics().host_reader;
  if (frame != reader_frame()) {
    reader() = R_MakeWeakRef(frame, R_NilValue, R_NilValue, FALSE);
    state.reads = 0;
  }
  state.reads = std::min(state.reads + 1, kRepeatedReads);
  state.calls_left = kCallsPerRead;
}

// C code that has read an array often copies its class onto the result, as stats::dgamma() does. A
// shorter one is uploaded in the time that it takes to find the caller.
bool was_made_by_reader(SEXP x) { return !ALTREP(x) && Rf_xlength(x) >= 100000 && is_gpu(x); }

}  // namespace

void note_download(SEXP x, bool asked) {
  // What with_gpu() leaves on the device is a plain value, which anything may read.
  if (Rf_isObject(x) == FALSE || running_attempt() != nullptr) return;
  if (static_cast<double>(XLENGTH(x)) < std::max(kSmallLength, min_length())) return;
  const Rcpp::Shield<SEXP> length(Rf_ScalarReal(static_cast<double>(XLENGTH(x))));
  const Rcpp::Shield<SEXP> call(
      Rf_lang3(Rf_install("note_download"), Rf_ScalarLogical(asked ? 1 : 0), length));
  note_reader(Rcpp::Shield<SEXP>(eval_in_package(call)));
}

bool serves_host_reader(double length) {
  if (heuristics().host_reader.reads == 0 || length < kSmallLength || is_in_scope()) return false;
  const int serves = Rf_asLogical(call_with("is_called_from", reader_frame()));
  if (serves == NA_LOGICAL) heuristics().host_reader = {};
  return serves == TRUE;
}

bool stays_with_host_reader(const std::vector<SEXP>& operands, double weight, double size) {
  Heuristics::HostReader& state = heuristics().host_reader;
  if (size < kSmallLength || weight > kLightWeight || is_in_scope()) return false;
  if (std::any_of(operands.begin(), operands.end(), was_made_by_reader)) {
    const Rcpp::Shield<SEXP> call(Rf_lang1(Rf_install("calling_package_frame")));
    note_reader(Rcpp::Shield<SEXP>(eval_in_package(call)));
  }
  if (state.reads == 0) return false;
  const auto draws_to_host = [&](SEXP x) {
    if (static_cast<double>(Rf_xlength(x)) < size / 2 || Rf_isVectorAtomic(x) == FALSE)
      return false;
    SEXP altrep = find_altrep(x);
    // A sequence such as 2:n has no values to upload.
    if (altrep == nullptr) return DATAPTR_OR_NULL(x) != nullptr;
    if (!has_node(altrep)) return true;
    return state.reads >= kRepeatedReads && !Rf_isNull(host_copy(altrep));
  };
  if (std::none_of(operands.begin(), operands.end(), draws_to_host)) return false;
  if (!serves_host_reader(size)) return false;
  if (weight > 0 && --state.calls_left < 0) state = {};
  return state.reads > 0;
}

bool is_frame_of_rank(SEXP frame) {
  const bool in_base =
      TYPEOF(frame) == ENVSXP && frame != R_EmptyEnv && parent_of(frame) == R_BaseNamespace;
  return in_base && Rf_asLogical(call_with("is_frame_of_rank", frame)) == TRUE;
}

}  // namespace gpufuse
