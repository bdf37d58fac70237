// Rows of the operation table: complex numbers.
#include "graph/operation.h"

namespace gpufuse {
namespace {

Operation row(const char* name, Rule rule, int cost, const std::string& code) {
  return Operation(text("complex ", name), rule, cost, code).from("math/complex.cl");
}

Operation by_parts(const char* name, const char* parts) {
  return row(name, Rule::complex, 2, text("gf_complex(", parts, ")"))
      .for_floats(text("gf_complex_float(", parts, ")"));
}

// A function of complex.cl. Those work in the device's widest type, so floats are widened.
Operation function(const char* name, int cost, const char* callee, const char* operands) {
  const auto call = [&](const std::vector<std::string>& values) {
    return text(callee, "(", substitute(operands, values), ")");
  };
  return row(name, Rule::complex, cost, call({"$0", "$1"}))
      .for_floats("gf_narrow(" + call({"gf_widen($0)", "gf_widen($1)"}) + ")");
}

Operation comparison(const char* name, const char* test) {
  return row(name, Rule::comparison, 4,
             text("GF_COMPLEX_NAN($0) || GF_COMPLEX_NAN($1) ? GF_NA_INT : ", test));
}

}  // namespace

std::vector<Operation> complex_operations() {
  return {
      Operation("complex", Rule::pair, 0, "gf_complex($0, $1)")
          .for_floats("gf_complex_float($0, $1)"),

      // The Complex group of real numbers.
      Operation("Re", Rule::floating, 0, "$0"),
      Operation("Im", Rule::floating, 0, "((void)$0, 0)"),
      Operation("Mod", Rule::floating, 1, "fabs($0)"),
      Operation("Arg", Rule::floating, 2, "$0 != $0 ? $0 : $0 < 0 ? GF_PI : 0")
          .from("math/numerics.cl"),
      Operation("Conj", Rule::floating, 0, "$0"),

      row("Re", Rule::part, 0, "$0.x"),
      row("Im", Rule::part, 0, "$0.y"),
      row("Mod", Rule::part, 30, "gf_complex_part(hypot($0.x, $0.y), $0.x, $0.y)"),
      row("abs", Rule::part, 30, "gf_complex_part(hypot($0.x, $0.y), $0.x, $0.y)"),
      row("Arg", Rule::part, 60, "gf_complex_part(atan2($0.y, $0.x), $0.x, $0.y)"),
      by_parts("Conj", "$0.x, -$0.y"),

      row("+", Rule::complex, 0, "$0"),
      by_parts("-", "-$0.x, -$0.y"),
      by_parts("+", "$0.x + $1.x, $0.y + $1.y"),
      by_parts("-", "$0.x - $1.x, $0.y - $1.y"),
      function("*", 6, "gf_complex_times", "$0, $1"),
      function("/", 35, "gf_complex_over", "$0, $1"),
      function("^", 250, "gf_complex_power", "$0, $1"),
      function("sqrt", 60, "gf_complex_sqrt", "$0"),
      function("exp", 80, "gf_complex_exp", "$0, &flags"),
      function("log", 120, "gf_complex_log", "$0"),

      comparison("==", "$0.x == $1.x && $0.y == $1.y"),
      comparison("!=", "$0.x != $1.x || $0.y != $1.y"),
      row("ifelse", Rule::choice, 2, "$0 == GF_NA_INT ? gf_as_complex(GF_NA) : $0 ? $1 : $2")
          .for_floats("$0 == GF_NA_INT ? gf_as_complex_float(NAN) : $0 ? $1 : $2"),

      row("is.na", Rule::comparison, 2, "GF_COMPLEX_NAN($0)"),
      row("is.nan", Rule::comparison, 4, "gf_is_nan($0.x) || gf_is_nan($0.y)"),
      row("is.finite", Rule::comparison, 2, "fabs($0.x) < INFINITY && fabs($0.y) < INFINITY"),
      row("is.infinite", Rule::comparison, 2, "fabs($0.x) == INFINITY || fabs($0.y) == INFINITY"),
  };
}

}  // namespace gpufuse
