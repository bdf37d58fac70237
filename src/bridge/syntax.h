// R's syntax trees, for the translator.
#pragma once

#include <string_view>

#include "bridge/edge.h"
#include "translate/object.h"

namespace gpufuse {

// Closures made by one piece of code get the same tree.
std::shared_ptr<const translate::Syntax> syntax_of(SEXP closure);
SEXP environment_of(SEXP closure);
SEXP formals_of(SEXP closure);
// The body as R runs it, which may be byte code.
SEXP code_of(SEXP closure);
SEXP parent_of(SEXP environment);
// Whether the environment is a namespace of this name, or within one.
bool is_in_package(SEXP environment, std::string_view package);
// `name` is in UTF-8.
SEXP symbol_of(const std::string& name);

}  // namespace gpufuse
