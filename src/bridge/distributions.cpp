// R's own distribution functions, for the cases in which its versions differ.
#include <Rmath.h>

#include "memory/host.h"

namespace gpufuse {

double host::beta_probability(double x, double a, double b) { return Rf_pbeta(x, a, b, 1, 0); }

double host::binomial_density(double x, double size, double prob) {
  return Rf_dbinom(x, size, prob, 0);
}

}  // namespace gpufuse
