#include "algorithms/summary.h"

#include "codegen/program.h"

namespace gpufuse {
namespace {

NodePtr accumulate(const std::string& source, const NodePtr& x, bool na_rm, Margin margin) {
  const Type real = context().real_type();
  if (!is_floating(x->type) && real != Type::float64) {
    throw Declined("the device has no double precision");
  }
  // Converting in the accumulator keeps the node itself the root, which the storing policy tracks.
  const std::string head = define("GF_NA_RM", na_rm) + define("GF_WIDENED", x->type != real) +
                           define("GF_REAL(v)", conversion_code("(v)", x->type, real));
  return reduce({head + source, real}, {x}, margin);
}

}  // namespace

NodePtr sum(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(define("GF_MEAN", 0) + include("reducers/sum.cl"), x, na_rm, margin);
}

NodePtr mean(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(define("GF_MEAN", 1) + include("reducers/sum.cl"), x, na_rm, margin);
}

NodePtr product(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(include("reducers/product.cl"), x, na_rm, margin);
}

NodePtr extremes(const NodePtr& x, Margin margin) {
  const std::string source = define("GF_VALUE", about(x->type).c_name) +
                             define("GF_FLOATING", is_floating(x->type)) +
                             include("reducers/extremes.cl");
  return reduce({source, x->type, 3}, {x}, margin);
}

}  // namespace gpufuse
