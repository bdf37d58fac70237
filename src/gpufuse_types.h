// Included by every file of exports, and by the generated RcppExports.cpp.
#pragma once

#include "bridge/array.h"

using gpufuse::Index;
using gpufuse::NodePtr;

// As an export's argument, this takes complex vectors too.
struct AnyNode : NodePtr {};

// An export may take a NodePtr, made from any numeric or logical vector, and return one, which
// becomes a gpuVector.
namespace Rcpp {
template <>
inline NodePtr as(SEXP x) {
  return gpufuse::node_of(x);
}
template <>
inline AnyNode as(SEXP x) {
  return {gpufuse::node_of(x, false, gpufuse::Numbers::any)};
}
template <>
inline SEXP wrap(const NodePtr& node) {
  return gpufuse::make_array(node);
}
}  // namespace Rcpp

// Every export then raises classed errors and the device's warnings.
#undef BEGIN_RCPP
#undef END_RCPP
#define BEGIN_RCPP return gpufuse::at_edge([&]() -> SEXP {
#define END_RCPP \
  });
