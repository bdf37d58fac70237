// R's functions and data, for the translator.
#pragma once

#include "bridge/edge.h"
#include "translate/compiled.h"

namespace gpufuse {

translate::ObjectPtr object_of(SEXP x);
// Until the next call, the translator refuses code that reads these variables of `frame`.
void hide_variables(SEXP frame, std::vector<std::string> names);
// The elements of a list, as the further arguments of a function.
std::vector<translate::Extra> extras_of(SEXP list);
SEXP strings_of(const std::vector<std::string>& strings);
// A character vector or NULL. One that is longer than `most`, or holds NA, is `unknown`.
translate::Labels labels_of(SEXP names, Index most);

}  // namespace gpufuse
