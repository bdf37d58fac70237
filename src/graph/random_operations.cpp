// Rows of the operation table: random values. The operands are the element's position and the key,
// both of type index, and then the parameters. algorithms/random/host_random.cpp has the same rows.
#include "graph/operation.h"

namespace gpufuse {
namespace {

// gf_NAME takes the operands and then the prepared values, and returns NaN for invalid parameters.
Operation generator(const std::string& name, int parameters, int cost, const std::string& file,
                    const std::vector<std::string>& prepare) {
  std::string call = text("gf_", name, "($0, $1, $2", parameters == 2 ? ", $3" : "");
  for (std::size_t i = 0; i < prepare.size(); ++i) call += text(", $p", i);
  return Operation(name, Rule::floating, cost, text("gf_drawn(", call, "), &flags)"))
      .preparing(prepare)
      .from(text("random/", file, ".cl"));
}

}  // namespace

std::vector<Operation> random_operations() {
  const std::string by_shape = "gf_gamma_spread($2)";
  const std::string by_df = "gf_gamma_spread(0.5 * $2)";
  return {
      generator("runif", 2, 50, "continuous", {})
          .for_floats("gf_drawn(gf_runif_float($0, $1, $2, $3), &flags)"),
      generator("rexp", 1, 80, "continuous", {}),
      generator("rnorm", 2, 100, "continuous", {}),
      generator("rlnorm", 2, 120, "continuous", {}),
      generator("rgamma", 2, 400, "gamma", {by_shape}),
      generator("rchisq", 1, 400, "gamma", {by_df}),
      generator("rbeta", 2, 800, "gamma", {by_shape, "gf_gamma_spread($3)"}),
      generator("rt", 1, 500, "gamma", {by_df}),
      generator("rpois", 1, 400, "counts", {"gf_rpois_constant($2)"}),
      generator("rbinom", 2, 500, "counts", {"gf_rbinom_constant($2, $3)"}),
      generator("rlogis", 2, 100, "derived", {}),
      generator("rcauchy", 2, 120, "derived", {}),
      generator("rweibull", 2, 180, "derived", {}),
      generator("rgeom", 1, 140, "derived", {}),
      generator("rf", 2, 800, "derived", {}),
      generator("rnbinom", 2, 800, "derived", {}),
      generator("rnbinom_mu", 2, 800, "derived", {}),
      generator("rnchisq", 2, 800, "derived", {}),

      // Numbers from 1 to $2, with and without replacement. Every operand has type index.
      Operation("draw", Rule::arithmetic, 60, "1 + (i64)gf_random_below($1, $0, $2)")
          .from("random/sample.cl"),
      Operation("deal", Rule::arithmetic, 300, "1 + (i64)gf_shuffled($1, $0, $2, (u32)$3)")
          .from("random/sample.cl"),
  };
}

}  // namespace gpufuse
