// Rows of the operation table: probability distributions.
#include "graph/operation.h"

namespace gpufuse {

std::vector<Operation> distribution_operations() {
  return {
      Operation("dnorm", Rule::floating, 50, "gf_dnorm($0, $1, $2, $3, $p0, $p1, &flags)")
          .preparing({"1 / (real)$2", "log((real)$2)"})
          .from("distributions/norm.cl"),
  };
}

}  // namespace gpufuse
