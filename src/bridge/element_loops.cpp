#include "bridge/element_loops.h"

#include "bridge/callers.h"

namespace gpufuse {
namespace {

// A wait for the device takes as long as downloading this many elements.
constexpr Index kElementsPerWait = 20000;
constexpr Index kFreeCalls = 16;
// A longer array might not fit on the host.
constexpr Index kLongestCopy = Index{1} << 27;

bool has_paid_for_download(SEXP altrep) {
  const Index length = XLENGTH(altrep);
  return ++element_use(altrep).calls > kFreeCalls + length / kElementsPerWait &&
         length <= kLongestCopy;
}

}  // namespace

bool reads_elements_on_host(SEXP x) {
  SEXP altrep = find_altrep(x);
  if (altrep == nullptr) return true;
  const bool paid = has_paid_for_download(altrep);
  if (paid && Rf_isNull(host_copy(altrep))) {
    note_download(altrep, true);
    ensure_host_copy(altrep);
  }
  return !Rf_isNull(host_copy(altrep));
}

bool writes_elements_on_host(SEXP x) {
  SEXP altrep = find_altrep(x);
  if (altrep == nullptr || !has_node(altrep)) return true;
  // A loop that also works on the whole array would upload it after each assignment.
  if (element_use(altrep).used_whole) element_use(altrep) = {};
  return has_paid_for_download(altrep);
}

ElementUse* element_use_of(SEXP x) {
  SEXP altrep = find_altrep(x);
  return altrep != nullptr ? &element_use(altrep) : nullptr;
}

}  // namespace gpufuse
