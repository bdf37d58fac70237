#include "bridge/turns/effects.h"

#include <deque>
#include <set>

#include "bridge/array.h"
#include "bridge/syntax.h"
#include "bridge/turns/lookup.h"

namespace gpufuse::turns {
namespace {

using How = Use::How;

std::string quoted(SEXP name) {
  if (name == nullptr) return "a function";
  return text("`", name_of(TYPEOF(name) == LANGSXP ? CADDR(name) : name), "`");
}

// The methods of any other class may be a user's, and may read any variable.
bool has_known_methods(SEXP x) {
  static const Symbols known{"factor",  "ordered", "table", "ts",     "data.frame", "tbl_df",
                             "formula", "lm",      "glm",   "family", "terms",      "qr"};
  SEXP classes = Rf_getAttrib(x, R_ClassSymbol);
  return Rf_isNull(classes) || is_gpu(x) || known.has(symbol_for(STRING_ELT(classes, 0)));
}

class Search {
 public:
  Search(const LoopVariables& loop, bool reads_data) : loop_(loop), reads_data_(reads_data) {}

  Effects run(const Usage& code, SEXP environment) {
    visit_code(code, environment, false, true);
    while (out_.reason.empty()) {
      if (!closures_.empty()) {
        const auto [closure, in_loop] = closures_.front();
        closures_.pop_front();
        visit_code(*usage_of(closure), environment_of(closure), in_loop, false);
      } else if (!data_.empty() && (reads_data_ || is_indirect_ || out_.draws)) {
        const Data next = data_.front();
        data_.pop_front();
        visit_variable(next.name, next.environment, next.in_loop);
      } else {
        break;
      }
    }
    return out_;
  }

 private:
  struct Data {
    SEXP name;
    SEXP environment;
    bool in_loop;
  };

  void refuse(const std::string& reason) {
    if (out_.reason.empty()) out_.reason = reason;
  }

  void visit_code(const Usage& code, SEXP environment, bool in_loop, bool is_loop_body) {
    if (code.is_too_large) return refuse("its code is too large");
    if (code.assigned_outside != nullptr)
      return refuse(text("it assigns to ", quoted(code.assigned_outside), " with `<<-`"));
    is_indirect_ = is_indirect_ || code.is_indirect;
    for (const Use& use : code.uses) {
      if (!out_.reason.empty()) return;
      const bool loops = in_loop || use.in_loop;
      if (use.how == How::read) {
        if (!is_loop_body) check_outside(use.name, environment);
        data_.push_back({use.name, environment, loops});
      } else if (use.how != How::quoted) {
        visit_callee(use, code, environment, loops);
      }
    }
  }

  void visit_callee(const Use& use, const Usage& code, SEXP environment, bool in_loop) {
    const Found found = find(use.name, environment, true);
    if (use.how == How::handed) {
      // The nearest variable may be data, which hides the function, or the name of another.
      const Found nearest = find(use.name, environment, false);
      const bool is_data = nearest.exists && Rf_isFunction(nearest.value) == FALSE;
      is_indirect_ = is_indirect_ || (is_data && Rf_isVectorAtomic(nearest.value) == FALSE);
      for (SEXP word : words_in(nearest.value)) {
        const Found named = find(word, environment, true);
        if (named.exists) visit_function(named.value, word, in_loop, false);
      }
      if (found.exists && !is_data) visit_function(found.value, use.name, in_loop, true);
    } else if (use.how == How::called_local) {
      if (found.exists && function_of(found.value, use.name).role == Role::generator)
        visit_function(found.value, use.name, in_loop, true);
    } else if (found.exists) {
      if (found.place == loop_.frame && loop_.names.has(use.name)) refuse_reading(use.name);
      visit_function(found.value, use.name, in_loop, true);
    } else if (!code.local.has(use.name) || loop_.names.has(use.name)) {
      refuse(text("it calls ", quoted(use.name), ", which is not known before it runs"));
    }
  }

  void refuse_reading(SEXP name) {
    refuse(text("a function or a formula reads ", quoted(name), ", which the loop assigns"));
  }

  // For a variable that is read by other code than the loop's body.
  void check_outside(SEXP name, SEXP environment) {
    if (!loop_.names.has(name)) return;
    for (SEXP place = environment; place != R_EmptyEnv; place = parent_of(place)) {
      if (place == loop_.frame) return refuse_reading(name);
      if (R_existsVarInFrame(place, name) != FALSE) return;
    }
  }

  void check_code_outside(SEXP code, SEXP environment) {
    for (const Use& use : usage_of(R_NilValue, code)->uses) {
      if (use.how == How::read) check_outside(use.name, environment);
    }
  }

  // A default is evaluated when it is first used, which may be in any turn.
  void check_default(SEXP name) {
    if (TYPEOF(name) != SYMSXP || name == R_DotsSymbol || loop_.frame == R_GlobalEnv ||
        R_existsVarInFrame(loop_.frame, name) == FALSE) {
      return;
    }
    const auto ask = [&](const char* function) {
      return Rf_eval(Rcpp::Shield<SEXP>(base_call(function, name)), loop_.frame);
    };
    if (Rf_asLogical(ask("missing")) != 0) check_code_outside(ask("substitute"), loop_.frame);
  }

  void visit_variable(SEXP name, SEXP environment, bool in_loop) {
    if (loop_.frame != nullptr) check_default(name);
    if (!out_.reason.empty()) return;
    const Found found = find(name, environment, false);
    if (found.has_effect) refuse(text("reading ", quoted(name), " may have a side effect"));
    if (found.exists) visit_value(found.value, name, in_loop, 0);
  }

  void visit_value(SEXP x, SEXP name, bool in_loop, int depth) {
    if (loop_.frame != nullptr && !has_known_methods(x))
      refuse(text(quoted(name), " has a class whose methods are not known"));
    if (Rf_isFunction(x) != FALSE) {
      // A name in a formula, or in with(), may be a column's as well as a function's.
      if (is_indirect_) visit_function(x, depth == 0 ? name : nullptr, in_loop, false);
    } else if (TYPEOF(x) == VECSXP && depth < kMostListDepth) {
      for (R_xlen_t i = 0; i < XLENGTH(x); ++i)
        visit_value(VECTOR_ELT(x, i), name, in_loop, depth + 1);
    } else if (TYPEOF(x) == LANGSXP && loop_.frame != nullptr) {
      SEXP home = Rf_getAttrib(x, Rf_install(".Environment"));
      if (Rf_isEnvironment(home) != FALSE) check_code_outside(x, home);
    }
  }

  void visit_function(SEXP function, SEXP name, bool in_loop, bool is_called) {
    SEXP symbol = name != nullptr && TYPEOF(name) == LANGSXP ? CADDR(name) : name;
    const Role role = function_of(function, symbol).role;
    if (role == Role::entered && seen_.emplace(function, in_loop).second)
      closures_.emplace_back(kept_.emplace_back(function), in_loop);
    if (role == Role::seeding || (role == Role::opaque && is_called))
      refuse(text("it calls ", quoted(name), ", which has no compiled form or has side effects"));
    out_.quotes = out_.quotes || role == Role::quoting;
    out_.draws = out_.draws || role == Role::generator;
    out_.draws_in_loop = out_.draws_in_loop || (role == Role::generator && in_loop);
  }

  const LoopVariables& loop_;
  bool reads_data_;
  bool is_indirect_ = false;
  Effects out_;
  std::deque<std::pair<SEXP, bool>> closures_;
  std::deque<Data> data_;
  std::set<std::pair<SEXP, bool>> seen_;
  std::deque<Rcpp::RObject> kept_;
};

}  // namespace

Effects effects_of(const Usage& code, SEXP environment, bool reads_data,
                   const LoopVariables& loop) {
  return Search(loop, reads_data).run(code, environment);
}

}  // namespace gpufuse::turns
