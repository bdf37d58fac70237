// Exports: the warnings of lazy values.
#include "bridge/warnings.h"

#include "gpufuse_types.h"

// [[Rcpp::export(rng = false)]]
void cpp_find_warnings(int depth) { gpufuse::find_warnings_from(depth); }
