// Exports: bins, factors and sums by group.
#include "algorithms/any_size.h"
#include "algorithms/groups/bins.h"
#include "bridge/scope/forks.h"
#include "bridge/uploads.h"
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

// An ordinary factor with the attributes of `model`. Its codes are on the host, and stay on the
// device too, so that grouping by it needs no upload. Inside with_gpu() they wait to be read.
// [[Rcpp::export(rng = false)]]
SEXP cpp_factor(const NodePtr& codes, SEXP model, SEXP names) {
  const Rcpp::Shield<SEXP> result(make_altrep(convert(codes, Type::integer)));
  if (is_in_scope()) {
    scope::leave_waiting(result);
  } else {
    ensure_host_copy(result);
  }
  Rf_copyMostAttrib(model, result);
  Rf_setAttrib(result, R_NamesSymbol, names);
  return result;
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_group_sums(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  return group_sums_any_size(x, convert(group_of, Type::integer), groups, na_rm);
}
