// Exact nearest neighbours; see inst/kernels/geometry/neighbours.cl.
#pragma once

#include <vector>

#include "graph/node.h"

namespace gpufuse {

// Matrices with a row for each query: the nearest first, and of equals the first.
struct Neighbours {
  NodePtr rows;     // integers, from 1
  NodePtr squares;  // of the distances
};

// `data` and `queries` have `cols` columns, and are finite and not empty. With no queries, each row
// gets its neighbours other than itself. There are at least k to choose from.
Neighbours nearest_neighbours(const NodePtr& data, const NodePtr& queries, int cols, int k);

// For each query, ascending rows from 1. They include every row that is at most 1 + margin times as
// far as the k-th nearest of the rows before it, so a search in that order needs no others.
std::vector<std::vector<int>> contenders(const NodePtr& data, const NodePtr& queries, int cols,
                                         int k, double margin);

struct HostPoints {
  const double* values;
  Index rows;
};
// Fills the two matrices of Neighbours, by comparing all pairs.
void nearest_neighbours_on_host(const HostPoints& data, const HostPoints& queries, int cols, int k,
                                bool skips_self, int* rows, double* squares);

}  // namespace gpufuse
