// Rows of the operation table: R's Math group.
#include "graph/operation.h"

namespace gpufuse {
namespace {

Operation math(const char* name, int cost, const std::string& code) {
  return Operation(name, Rule::floating, cost, code).checking_nan();
}

// A function that R, CUDA and OpenCL all know by one name.
Operation builtin(const char* name, int cost) { return math(name, cost, text(name, "($0)")); }

Operation whole(const char* name, const char* code) {
  return math(name, 1, code).giving_na(Na::by_overflow);
}

Operation special(const char* name) {
  return Operation(name, Rule::floating, 200, text("gf_", name, "($0, &flags)"))
      .from("math/special.cl");
}

}  // namespace

std::vector<Operation> math_operations() {
  return {
      Operation("abs", Rule::arithmetic, 1, "fabs($0)")
          .for_integers("$0 < 0 && $0 != GF_NA_INT ? -$0 : $0")
          .giving_na(Na::by_overflow),
      Operation("sign", Rule::floating, 2, "$0 != $0 ? $0 : ($0 > 0) - ($0 < 0)")
          .giving_na(Na::by_overflow),
      whole("floor", "floor($0)"),
      whole("ceiling", "ceil($0)"),
      whole("trunc", "trunc($0)"),
      whole("round", "rint($0)"),
      math("round", 60, "gf_round($0, $1)").from("math/round.cl"),
      math("signif", 100, "gf_signif($0, $1)").from("math/round.cl"),

      math("sqrt", 10, "gf_sqrt($0, GF_FAST)").for_floats("sqrt($0)").from("math/divide.cl"),
      Operation("exp", Rule::floating, 20, "gf_exp($0, GF_FAST)")
          .for_floats("$0 != $0 ? $0 : exp($0)")
          .from("math/exp.cl"),
      builtin("expm1", 25),
      math("log", 30, "gf_log($0, GF_FAST)").for_floats("log($0)").from("math/log.cl"),
      builtin("log1p", 35),
      math("log2", 40, "gf_log2($0)").from("math/power.cl"),
      math("log10", 40, "gf_log10($0)").from("math/power.cl"),
      math("log", 50, "gf_log_base($0, $1, $p0)")
          .preparing({"log((real)$1)"})
          .from("math/power.cl"),

      builtin("cos", 40),
      builtin("sin", 40),
      builtin("tan", 50),
      builtin("cospi", 30),
      builtin("sinpi", 30),
      math("tanpi", 70, "gf_tanpi($0)").from("math/tanpi.cl"),
      builtin("acos", 40),
      builtin("asin", 40),
      builtin("atan", 40),
      builtin("cosh", 40),
      builtin("sinh", 40),
      builtin("tanh", 40),
      builtin("acosh", 60),
      builtin("asinh", 60),
      builtin("atanh", 60),

      special("gamma"),
      special("lgamma"),
      special("digamma"),
      special("trigamma"),
  };
}

}  // namespace gpufuse
