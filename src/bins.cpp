// Exports: bins.
#include "algorithms/groups/bins.h"

#include "algorithms/any_size.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// [[Rcpp::export(rng = false)]]
NodePtr cpp_tabulate(const NodePtr& x, int bins) {
  return tabulate(convert(x, Type::integer), bins);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_find_intervals(SEXP x, SEXP breaks, bool rightmost_closed, bool all_inside,
                           bool left_open) {
  const std::vector<NodePtr> nodes = nodes_of({x, breaks});
  return look_up_any_size(nodes[0], [&](const NodePtr& values) {
    return find_intervals(values, nodes[1], {rightmost_closed, all_inside, left_open});
  });
}
