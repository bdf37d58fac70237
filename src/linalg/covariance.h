// Covariances and correlations of the columns of matrices.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// What a missing value costs: every result of its column, its whole row, or its row in the results
// of its column.
enum class Missing { column, row, pair };

struct CovarianceOptions {
  bool correlation;
  bool ranks;
  Missing missing;
};

struct Covariance {
  NodePtr values;      // a row for each column of x
  Index observations;  // the rows that Missing::row left
  bool constant_seen;  // a correlation is NA because a standard deviation is zero
};

// x and y have `rows` rows and are not empty. Without y, x is compared with itself.
Covariance covariance(NodePtr x, NodePtr y, Index rows, CovarianceOptions options);

}  // namespace gpufuse
