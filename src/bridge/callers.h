// Downloads by code that knows nothing of gpufuse. R/interop-callers.R finds out whose code it is.
//
// A package's function that reads device arrays on the host would have every result uploaded by the
// next operator, and downloaded again. So for the rest of its call, light work that involves the
// host's values runs in base R and gives plain vectors.
#pragma once

#include <vector>

#include "bridge/edge.h"

namespace gpufuse {

// Call before x's values are downloaded. It counts the host route, and so may raise a warning or an
// error. `asked` says that a conversion such as as.vector() wants them, not an ALTREP callback.
void note_download(SEXP x, bool asked);

// Whether this is large work for a package's call that has read an array on the host.
bool serves_host_reader(double length);
// Whether such work had better stay on the host. See work_on() for the arguments.
bool stays_with_host_reader(const std::vector<SEXP>& operands, double weight, double size);

// Whether `frame` is that of base R's rank(), which would compare the elements of a vector that
// has a class by calling `[` twice for each pair.
bool is_frame_of_rank(SEXP frame);

}  // namespace gpufuse
