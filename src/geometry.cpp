// Exports: the nearest segment, and distances.
#include "algorithms/geometry/distance.h"
#include "algorithms/geometry/nearest.h"
#include "gpufuse_types.h"
#include "memory/host.h"
#include "schedule/evaluate.h"

using namespace gpufuse;

namespace {

constexpr Index kShortestChunk = 1024;
// About 20 ms on a large GPU, so that an interrupt is seen soon on any.
constexpr Index kLongestChunk = Index{1} << 24;

// Only these elements of a host vector are uploaded.
NodePtr part_of(SEXP x, Index first, Index count) {
  if (resident_node(x)) return slice(node_of(x), first, count);
  const HostArray part = host_array(x).part(first, count);
  return stored(upload(part, part.type), part.type, count);
}

// Half of the free memory, since the pool rounds sizes up.
Index chunk_length() {
  const Pool& pool = context().pool();
  const auto room = static_cast<Index>(pool.limit() - std::min(pool.limit(), pool.usage().used));
  return std::clamp(room / 2 / SegmentIndex::kBytesPerPoint, kShortestChunk, kLongestChunk);
}

}  // namespace

// The n points' coordinates start x and end y, so both may be one matrix. `report` is told how many
// are done, if they take several chunks. Device points that take one leave the result there.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_segment(SEXP x, SEXP y, Index n, const NodePtr& segments,
                               double max_distance, double largest, const Rcpp::Function& report) {
  const SegmentIndex index(segments, largest);
  const Index chunk = chunk_length();
  Rcpp::List columns(4);
  for (Index first = 0; first < n; first += chunk) {
    const Index count = std::min(chunk, n - first);
    const auto found = index.nearest(part_of(x, first, count),
                                     part_of(y, Rf_xlength(y) - n + first, count), max_distance);
    for (int j = 0; j < 4; ++j) {
      if (count == n && resident_node(x)) {
        columns[j] = make_altrep(found.at(j));
        continue;
      }
      if (first == 0) columns[j] = allocate_vector(found.at(j)->type, n);
      fetch(found.at(j), host_array(columns[j]).part(first, count));
    }
    if (count < n) report(static_cast<double>(first + count));
    host::check_interrupt();
  }
  return columns;
}

// `matrices` holds x, or x and y. `metric` counts from 0.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_distances(SEXP matrices, Index cols, int metric, double power) {
  const std::vector<NodePtr> nodes = nodes_of(elements_of(matrices));
  return distances(nodes.at(0), nodes.size() > 1 ? nodes[1] : nullptr, cols,
                   {static_cast<Metric>(metric), power});
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_unpack_triangle(const NodePtr& triangle, Index size) {
  return unpack_triangle(triangle, size);
}
