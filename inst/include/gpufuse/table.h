// The C functions behind gpufuse.h. Each may raise an R error. Entries are only ever appended, so
// a client works with every later version of the package.
#pragma once

#include <Rinternals.h>

extern "C" {

// What a launch may do with an argument.
enum gpufuse_access { GPUFUSE_READ, GPUFUSE_REPLACE, GPUFUSE_OVERWRITE };

struct gpufuse_table {
  SEXP (*take)(SEXP x);
  SEXP (*zeros)(const char* type, const R_xlen_t* dim, size_t rank);
  SEXP (*type)(SEXP x);
  SEXP (*compile)(const char* code, const char* name);
  // Returns a list like `arguments`, with each output's result and otherwise NULL.
  SEXP (*launch)(SEXP kernel, SEXP arguments, const int* access, SEXP global, SEXP local);
  SEXP (*sync)();
};
}
