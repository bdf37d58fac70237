#include "bridge/progression.h"

#include <cmath>

namespace gpufuse {
namespace {

// Shorter vectors are uploaded in no time, and so share the kernels of any other.
constexpr Index kLongProgression = Index{1} << 16;

}  // namespace

// R holds from:to as its length, start and step until something asks for the values. That class has
// no public name, so the layout is checked against what the vector says of itself.
std::optional<Progression> compact_progression(SEXP x) {
  if (!ALTREP(x) || TYPEOF(x) == LGLSXP) return std::nullopt;
  SEXP info = R_altrep_data1(x);
  if (TYPEOF(info) != REALSXP || ALTREP(info) || XLENGTH(info) != 3) return std::nullopt;
  const double* held = REAL_RO(info);
  const R_xlen_t last = XLENGTH(x) - 1;
  const bool integer = TYPEOF(x) == INTSXP;
  const auto at = [&](R_xlen_t i) { return integer ? INTEGER_ELT(x, i) : REAL_ELT(x, i); };
  // Once expanded, the values may have been changed in place.
  const bool agrees = DATAPTR_OR_NULL(x) == nullptr && held[0] == static_cast<double>(last + 1) &&
                      std::abs(held[2]) == 1 && at(0) == held[1] &&
                      at(last) == held[1] + held[2] * static_cast<double>(last);
  return agrees ? std::optional(Progression{held[1], held[2]}) : std::nullopt;
}

NodePtr progression_node(SEXP x, bool as_float) {
  if (Rf_isObject(x) != FALSE || Rf_xlength(x) < kLongProgression) return nullptr;
  const std::optional<Progression> numbers = compact_progression(x);
  if (!numbers) return nullptr;
  const NodePtr first = index_constant(static_cast<Index>(numbers->first));
  const Type type = type_of(x, Numbers::real);
  return convert(map(numbers->step > 0 ? "+" : "-", {first, positions(XLENGTH(x))}),
                 as_float ? as_floats(type) : type);
}

}  // namespace gpufuse
