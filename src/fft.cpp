// Exports: Fourier transforms.
#include "algorithms/signal/fft.h"

#include "gpufuse_types.h"

using namespace gpufuse;

// The result has z's attributes.
// [[Rcpp::export(rng = false)]]
SEXP cpp_fft(SEXP z, const std::vector<double>& extents, bool inverse) {
  const NodePtr node =
      fourier_transform(node_of(z, false, Numbers::any), {extents.begin(), extents.end()}, inverse);
  const Rcpp::Shield<SEXP> result(make_altrep(node));
  SHALLOW_DUPLICATE_ATTRIB(result, z);
  set_class(result, node->type);
  return result;
}
