// Base R's rules for the attributes of element-wise results.
#pragma once

#include <vector>

#include "bridge/edge.h"

namespace gpufuse {

// The dim, dimnames and names of an operator's result, for operands that are not empty.
class OperatorShape {
 public:
  // Throws if the operands do not conform. `e2` is null for a unary operator.
  OperatorShape(SEXP e1, SEXP e2, bool arithmetic);

  // Also raises base R's warnings about recycling.
  void apply(SEXP result) const;

 private:
  SEXP e1_;
  SEXP e2_;
  R_xlen_t lengths_[2];
  bool arithmetic_;
  bool drops_dim_ = false;
  SEXP dim_ = R_NilValue;
  SEXP dimnames_ = R_NilValue;
  SEXP names_ = R_NilValue;
};

// For mathematical functions: every attribute of the first operand as long as the result.
void copy_attributes_of_longest(const std::vector<SEXP>& operands, SEXP result);
// For tests such as is.na(): only dim, dimnames and names.
void copy_shape(SEXP from, SEXP result);

}  // namespace gpufuse
