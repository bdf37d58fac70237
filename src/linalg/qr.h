// The QR decomposition in the form that base R keeps it, which is LINPACK's.
#pragma once

#include "linalg/householder.h"

namespace gpufuse::linalg {

struct Qr {
  NodePtr qr;
  Index rank = 0;
  std::vector<double> qraux;
  std::vector<Index> pivot;  // counted from 0
};

// A column moves to the end if all but the fraction `tolerance` of its length lies in the span of
// those kept before it.
Qr decompose_qr(const NodePtr& x, Index rows, Index cols, double tolerance);
// The distances below which it takes each column for dependent. Throws for a matrix that it
// refuses.
std::vector<double> limits_for(const NodePtr& x, Index rows, double tolerance);

// The first `rank` reflectors of a decomposition.
Reflectors reflectors_of(const Matrix& qr, const std::vector<double>& qraux, Index rank);

// Least-squares coefficients, NA for the columns beyond the rank. Overwrites y.
NodePtr coefficients(const Reflectors& q, Index rank, const std::vector<Index>& pivot,
                     const Matrix& y);
// The part of y within the span of the first `rank` columns, or the part outside it. Overwrites y.
NodePtr project(const Reflectors& q, Index rank, bool within, const Matrix& y);

}  // namespace gpufuse::linalg
