// Calls of the C routines of stats that have a device form. R/model-routines.R has the forms.
#include <algorithm>

#include "bridge/scope/arguments.h"

namespace gpufuse::scope {
namespace {

// A routine does about as much for each element as this many operators.
constexpr double kRoutineWeight = 10;

// The length of the longest vector in x, which may be a list such as a model frame.
double longest_in(SEXP x) {
  R_xlen_t longest = Rf_isVectorAtomic(x) != FALSE ? XLENGTH(x) : 0;
  for (R_xlen_t k = 0; TYPEOF(x) == VECSXP && k < XLENGTH(x); ++k) {
    if (Rf_isVectorAtomic(VECTOR_ELT(x, k)) == FALSE) continue;
    longest = std::max(longest, XLENGTH(VECTOR_ELT(x, k)));
  }
  return static_cast<double>(longest);
}

}  // namespace

SEXP offload_routine(SEXP f, SEXP values, SEXP call, SEXP env) {
  static SEXP call_c = base_function(".Call");
  static SEXP external = base_function(".External2");
  if ((f != call_c && f != external) || Rf_inherits(CAR(values), "NativeSymbolInfo") == FALSE) {
    return nullptr;
  }
  double size = 0;
  for (SEXP cell = CDR(values); cell != R_NilValue; cell = CDR(cell)) {
    size = std::max(size, longest_in(CAR(cell)));
  }
  if (size < large_size() || is_bookkeeping(size, false)) return nullptr;
  SEXP arguments = PROTECT(Rf_PairToVectorList(values));
  SEXP form = PROTECT(call_ours("routine_form", {arguments}));
  SEXP value = nullptr;
  if (form != R_NilValue) {
    earn(kRoutineWeight * size);
    value = attempt({site_of(call), nullptr, Operands(), Verdict::ask, call, is_users(env)}, form,
                    R_BaseEnv);
  }
  UNPROTECT(2);
  return value;
}

}  // namespace gpufuse::scope
