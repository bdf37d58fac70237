// Primitives on time series, whose class would otherwise send them to R's methods.
#pragma once

#include "bridge/scope/offload.h"

namespace gpufuse::scope {

// As offload(), for `values` of which one is a long `ts` object. Otherwise null.
SEXP offload_series(const Record* record, SEXP values, SEXP call, SEXP env, Site* site);

}  // namespace gpufuse::scope
