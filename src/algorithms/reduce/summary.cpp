#include "algorithms/reduce/summary.h"

#include <climits>

#include "codegen/program.h"

namespace gpufuse {
namespace {

// The largest count that a float holds exactly.
constexpr Index kFloatCounts = Index{1} << 24;

// Converting in the accumulator keeps the node itself the root, which the storing policy tracks.
NodePtr accumulate(const std::string& source, const NodePtr& x, bool na_rm, Margin margin,
                   int outputs = 1) {
  const std::string head = define("GF_NA_RM", na_rm) + real_definitions(x->type);
  return reduce({head + source, context().real_type(), outputs}, {x}, margin);
}

Index reduced_length(const NodePtr& x, Margin margin) {
  if (margin.over == Margin::all) return x->length;
  return margin.over == Margin::each_column ? margin.rows : x->length / margin.rows;
}

}  // namespace

std::string real_definitions(Type type) {
  const Type real = context().real_type();
  if (!is_floating(type) && real != Type::float64) decline_doubles();
  return define("GF_WIDENED", type != real) +
         define("GF_REAL(v)", conversion_code("(v)", type, real));
}

std::string order_definitions(Type type) {
  return define("GF_VALUE", about(type).c_name) + define("GF_FLOATING", is_floating(type));
}

NodePtr sum(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(define("GF_MEAN", 0) + include("reducers/sum.cl"), x, na_rm, margin);
}

NodePtr mean(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(define("GF_MEAN", 1) + include("reducers/sum.cl"), x, na_rm, margin);
}

NodePtr product(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(include("reducers/product.cl"), x, na_rm, margin);
}

NodePtr variance(const NodePtr& x, bool na_rm, Margin margin) {
  return accumulate(define("GF_SCALING", 0) + include("reducers/moments.cl"), x, na_rm, margin);
}

NodePtr scaling(const NodePtr& x, bool centred, Margin margin) {
  const std::string mode = define("GF_SCALING", 1) + define("GF_CENTRED", centred);
  return accumulate(mode + include("reducers/moments.cl"), x, true, margin, 2);
}

NodePtr weighted_mean(const NodePtr& x, const NodePtr& weights, bool na_rm) {
  const NodePtr zero = constant(0, Type::integer);
  const NodePtr w = na_rm ? map("ifelse", {map("is.na", {x}), zero, weights}) : weights;
  const NodePtr terms = map("ifelse", {map("!=", {w, zero}), map("*", {x, w}), zero});
  const Type real = is_floating(terms->type) ? context().real_type() : Type::float64;
  return reduce({include("reducers/ratio.cl"), real}, {convert(terms, real), convert(w, real)});
}

NodePtr extremes(const NodePtr& x, Margin margin) {
  const std::string source = order_definitions(x->type) + include("reducers/extremes.cl");
  return reduce({source, x->type, 3}, {x}, margin);
}

NodePtr extreme(const NodePtr& x, End end, Margin margin) {
  const std::string source = order_definitions(x->type) +
                             define("GF_ONLY", end == End::least ? "least" : "greatest") +
                             include("reducers/extremes.cl");
  return reduce({source, x->type}, {x}, margin);
}

NodePtr extreme_position(const NodePtr& x, End end, bool last, bool na_rm, Margin margin) {
  const Type result = reduced_length(x, margin) > INT_MAX ? Type::float64 : Type::integer;
  if (result > context().real_type()) decline_doubles();
  const std::string source =
      order_definitions(x->type) + define("GF_GREATEST", end == End::greatest) +
      define("GF_LAST", last) + define("GF_NA_RM", na_rm) +
      define("GF_POSITION", about(result).c_name) + define("GF_NOWHERE", about(result).na) +
      include("reducers/position.cl");
  return reduce({source, result}, {x}, margin);
}

NodePtr leaders(const NodePtr& x, Margin margin) {
  if (!context().info().fp64 && reduced_length(x, margin) > kFloatCounts) decline_doubles();
  return accumulate(include("reducers/leaders.cl"), x, false, margin, 3);
}

}  // namespace gpufuse
