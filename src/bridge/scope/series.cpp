#include "bridge/scope/series.h"

#include "bridge/scope/arguments.h"
#include "bridge/settings.h"
#include "bridge/subscript.h"

namespace gpufuse::scope {
namespace {

// Preparing the call takes as long as R needs for a much shorter series.
bool has_long_series(SEXP values) {
  const double least = large_size() < kSmallLength ? large_size() : kLongDownload;
  for (SEXP cell = values; cell != R_NilValue; cell = CDR(cell)) {
    SEXP x = CAR(cell);
    if (Rf_inherits(x, "ts") != FALSE && (size_of(x) >= least || is_only_on_device(x))) return true;
  }
  return false;
}

}  // namespace

SEXP offload_series(const Record* record, SEXP values, SEXP call, SEXP env, Site* site) {
  if (!has_long_series(values)) return nullptr;
  SEXP given = PROTECT(Rf_PairToVectorList(values));
  SEXP plan = PROTECT(call_ours("plan_for_series", {record->name, given}));
  SEXP plain = PROTECT(plan != R_NilValue ? Rf_VectorToPairList(VECTOR_ELT(plan, 0)) : plan);
  Operands operands;
  SEXP value =
      add_operands(plain, operands) ? offload(record, plain, operands, call, env, site) : nullptr;
  if (value != nullptr) value = call_ours("with_times", {value, VECTOR_ELT(plan, 1)});
  UNPROTECT(3);
  return value;
}

}  // namespace gpufuse::scope
