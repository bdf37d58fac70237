// Assignment that changes an array where it is, for one that only its own variable refers to.
#pragma once

#include "bridge/altrep.h"

namespace gpufuse {

// Tells of a lazy result of `[`. Until R collects it, it would keep its source from changing.
void note_part(const NodePtr& part);

// False, with nothing changed, if the values are shared or the case is not a plain one.
// `subscripts` is a list, with the empty symbol for a gap. With `on_host` the host copy is changed,
// after a download if there is none.
bool replace_in_place(SEXP x, SEXP subscripts, SEXP value, bool on_host);

}  // namespace gpufuse
