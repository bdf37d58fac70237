// Rows of the operation table: element-wise functions outside R's groups, and index arithmetic.
#include "graph/operation.h"

namespace gpufuse {
namespace {

// As in base R, a tie keeps the first operand, and of two missing values the second wins.
Operation extreme(const char* name, const char* beats) {
  const std::string test = text("$1 ", beats, " $0");
  return Operation(name, Rule::arithmetic, 2, "$1 != $1 || " + test + " ? $1 : $0")
      .for_integers("$1 == GF_NA_INT || ($0 != GF_NA_INT && " + test + ") ? $1 : $0")
      .for_indices(test + " ? $1 : $0")
      .giving_na(Na::by_overflow);
}

// $2 is the literal na.rm.
Operation extreme_with_flag(const char* name, const char* beats) {
  const Operation keeping = extreme(name, beats);
  const std::string test = text("$1 ", beats, " $0");
  return Operation(name, Rule::arithmetic, 2,
                   "$2 ? ($0 != $0 || " + test + " ? $1 : $0) : " + keeping.code)
      .for_integers("$2 ? ($0 == GF_NA_INT || ($1 != GF_NA_INT && " + test +
                    ") ? $1 : $0) : " + keeping.integer_code)
      .giving_na(Na::by_overflow);
}

}  // namespace

std::vector<Operation> index_operations() {
  return {
      extreme("pmin", "<"),
      extreme("pmax", ">"),
      extreme_with_flag("pmin", "<"),
      extreme_with_flag("pmax", ">"),
      Operation("atan2", Rule::floating, 60, "atan2($0, $1)").checking_nan(),

      // The rest take operands of type index, where a negative position is missing.
      // Position $0, moved by $1 strides of $2.
      Operation("advance", Rule::arithmetic, 2, "$0 < 0 || $1 < 0 ? -1 : $0 + $1 * $2"),
      // The same for a column $2 of a matrix subscript, counted from 1, with is.na() $1, extent $3
      // and stride $4. The first column that is NA, zero, negative or too large gives -1 to -4.
      Operation("advance_checked", Rule::arithmetic, 5,
                "$0 < 0 ? $0 : $1 ? -1 : $2 == 0 ? -2 : $2 < 0 ? -3 : $2 > $3 ? -4"
                " : $0 + ($2 - 1) * $4"),
  };
}

}  // namespace gpufuse
