// Exports: sums by group.
#include "algorithms/any_size.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// [[Rcpp::export(rng = false)]]
NodePtr cpp_group_sums(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  return group_sums_any_size(x, convert(group_of, Type::integer), groups, na_rm);
}
