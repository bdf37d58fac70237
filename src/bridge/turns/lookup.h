// Finding what a name means to some code, without running that code.
#pragma once

#include "bridge/turns/usage.h"

namespace gpufuse::turns {

// What a function is to the translator. R/compile-twin.R numbers these alike.
enum class Role {
  // The code of a user or of a package, which is read in its turn.
  entered,
  // One of R's own, with no compiled form.
  opaque,
  compiled,
  // The same, and it reads its arguments' expressions.
  quoting,
  generator,
  seeding
};

struct Function {
  Role role;
  // What stands for a generator, or for set.seed(), in a twin.
  SEXP twin;
};

// `name` is the symbol by which it was found, or null.
Function function_of(SEXP function, SEXP name);

struct Found {
  // Null if there is none, or if it cannot be had safely.
  Rcpp::RObject value;
  bool exists = false;
  // Whether it is an argument whose evaluation would show, as `x = stop("no x")` would.
  bool has_effect = false;
  // The environment that holds it.
  SEXP place = nullptr;
};

// `name` is a symbol or a call of `::`. With `is_called`, variables that hold no function are
// passed over. The value of `...` is a list. Arguments are evaluated, and their errors are dropped.
Found find(SEXP name, SEXP environment, bool is_called);

// A call of base R's function, whatever the environment in which it is evaluated.
SEXP base_call(const char* function, SEXP argument);

// The symbols for the strings of a short character vector. None for any other value.
std::vector<SEXP> words_in(SEXP value);

// Lists are not searched any deeper for functions.
inline constexpr int kMostListDepth = 20;

}  // namespace gpufuse::turns
