// Small symmetric products with long sums, by inst/kernels/linalg/gram.cl.
#pragma once

#include "linalg/matrix.h"
#include "schedule/fusion.h"

namespace gpufuse::linalg {

// The fewest parts into which an m x n result's sums of k terms are cut, for the sake of accuracy.
Index fewest_splits(Type sums, Index m, Index n, Index k);

// Whether gram_product() serves an n x n result of k terms on this device.
bool suits_gram(Index n, Index k);

// t(x) y for the fusion's two k x n roots (`deep`), or x t(y) for n x k ones. The caller knows that
// the result is symmetric, and whether the roots are the `same`.
NodePtr gram_product(Fusion& fusion, Type type, bool deep, bool same);

}  // namespace gpufuse::linalg
