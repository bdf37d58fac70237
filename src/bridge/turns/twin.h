// Replacing the random generators for some code and for all that it calls, without changing either.
//
// Each closure that leads to a generator is copied. The copy's environment holds the replacements
// and the copies of its helpers, and the original's environment encloses that. So data are still
// read, and `<<-` still assigns, where they were.
#pragma once

#include <deque>

#include "bridge/turns/usage.h"

namespace gpufuse::turns {

class Twins {
 public:
  // The twin of a function, or of a list that holds some. Null if it needs none.
  SEXP of_value(SEXP x, SEXP name = nullptr, int depth = 0);
  // An environment in which `code` finds the twins of what it would find in `environment`.
  SEXP scope_for(const Usage& code, SEXP environment);

  // NULL if none leads to a generator. Otherwise a list of `twin`, and of what was `made` for it.
  SEXP result(SEXP twin) const;

 private:
  // A call passes over variables that are not functions, so one name can be in both.
  struct Scope {
    SEXP original;
    SEXP functions;
    SEXP values;
  };

  SEXP keep(SEXP x) { return kept_.emplace_back(x); }
  SEXP of_closure(SEXP closure, int depth);
  Scope new_scope(const Usage& code, SEXP environment, int depth, bool& has_changed);
  bool fill(const Scope& scope, const Usage& code, int depth);
  bool replace_function(const Scope& scope, SEXP name, bool is_called, int depth);
  bool replace_variable(const Scope& scope, SEXP name, int depth);

  // For each function that was met, its twin or null.
  std::map<SEXP, SEXP> twins_;
  std::vector<SEXP> environments_;
  std::deque<Rcpp::RObject> kept_;
  bool draws_ = false;
};

// Empties the environments that were `made`, so that a formula or a closure from a twin's frame
// finds the original functions.
void release_twins(SEXP made);
// x, or a list like it, with the original in place of each twin.
SEXP without_twins(SEXP x, SEXP made);

}  // namespace gpufuse::turns
