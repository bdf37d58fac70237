// sample.int(n, size, replace = TRUE) with R's default generator, several times faster than R.
#pragma once

#include "bridge/edge.h"
#include "memory/type.h"

namespace gpufuse::turns {

// `seed` is the value of .Random.seed, which this advances. The caller must check on a small case
// that the running R agrees.
void resample_as_r_does(int* seed, int n, int* out, Index size);

}  // namespace gpufuse::turns
