// Covariances and correlations of the columns of matrices.
#pragma once

#include "graph/node.h"

namespace gpufuse {

// A missing value makes its column's results NA, or drops its row from all results, or drops its
// row from its column's results. These are R's "everything", "complete.obs" and "pairwise".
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
