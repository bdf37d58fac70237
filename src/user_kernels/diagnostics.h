// Errors that show the user's own line.
#pragma once

#include "user_kernels/token.h"

namespace gpufuse::kernels {

std::string with_line(const SourceError& error, const std::string& source);
// `log` is a compile Error's message, about `code`, which is `source` rewritten.
std::string in_users_terms(const std::string& log, const std::string& source,
                           const std::string& code);

// Runs `step`, which rewrites `source`, and adds the user's line to its error.
template <typename Step>
auto quoting(const std::string& source, Step step) {
  try {
    return step();
  } catch (const SourceError& error) {
    throw Error("compile", with_line(error, source));
  }
}

// Runs `step`, which compiles `code`, and points its errors at the lines of `source`.
template <typename Step>
auto blaming(const std::string& source, const std::string& code, Step step) {
  try {
    return step();
  } catch (const Error& error) {
    if (std::string_view(error.kind()) != "compile") throw;
    throw Error("compile", in_users_terms(error.what(), source, code));
  }
}

}  // namespace gpufuse::kernels
