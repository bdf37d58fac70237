// Exports: the functions that a closure's code names, for R/core-rebind.R.
#include <map>
#include <set>

#include "bridge/syntax.h"
#include "gpufuse_types.h"

using namespace gpufuse;
using translate::Syntax;

namespace {

// Text that is longer than this, or has more elements, is not taken for names of functions.
constexpr int kLongestName = 256;
constexpr int kMostListDepth = 20;

bool is_among(const char* name, SEXP names) {
  for (R_xlen_t i = 0; i < XLENGTH(names); ++i) {
    if (std::strcmp(name, CHAR(STRING_ELT(names, i))) == 0) return true;
  }
  return false;
}

std::string package_of(SEXP environment) {
  if (R_IsNamespaceEnv(environment) == FALSE) return "";
  return CHAR(STRING_ELT(R_NamespaceEnvSpec(environment), 0));
}

// The functions of R itself and of this package are left as they are, unless they are watched.
enum class Role { left, watched, entered };

Role role_of(SEXP closure, SEXP watched) {
  static const std::set<std::string> own = {"base",      "stats",    "utils",    "methods", "tools",
                                            "grDevices", "graphics", "parallel", "splines"};
  static SEXP mark = Rf_install("gpufuse_record");
  SEXP record = Rf_getAttrib(closure, mark);
  if (Rf_isString(record)) {
    return is_among(CHAR(STRING_ELT(record, 0)), watched) ? Role::watched : Role::left;
  }
  SEXP home = environment_of(closure);
  if (Rf_isS4(closure) || package_of(home) == "gpufuse") return Role::left;
  if (own.count(package_of(Rf_topenv(R_NilValue, home))) == 0) return Role::entered;
  for (R_xlen_t i = 0; i < XLENGTH(watched); ++i) {
    SEXP symbol = Rf_installChar(STRING_ELT(watched, i));
    if (R_existsVarInFrame(home, symbol) && R_compute_identical(closure, Rf_eval(symbol, home), 16))
      return Role::watched;
  }
  return Role::left;
}

bool holds_closure(SEXP x, SEXP watched, int depth = 0) {
  if (TYPEOF(x) == CLOSXP) return role_of(x, watched) != Role::left;
  if (TYPEOF(x) != VECSXP || depth > kMostListDepth) return false;
  for (R_xlen_t i = 0; i < XLENGTH(x); ++i) {
    if (holds_closure(VECTOR_ELT(x, i), watched, depth + 1)) return true;
  }
  return false;
}

struct Names {
  std::set<std::string> called;  // and strings, as in do.call("rnorm", ...)
  std::set<std::string> read;
  std::set<std::string> local;
  std::set<std::pair<std::string, std::string>> qualified;

  void add(const Syntax& syntax) {
    const std::vector<Syntax>& parts = syntax.parts;
    if (syntax.kind == Syntax::Kind::symbol) read.insert(syntax.name);
    if (syntax.kind == Syntax::Kind::string) called.insert(syntax.name);
    if (syntax.kind == Syntax::Kind::function) {
      for (const Syntax& part : parts) local.insert(part.tag);
    }
    if (syntax.kind == Syntax::Kind::call && parts.size() > 2) {
      if (syntax.is_call_to("::")) return void(qualified.emplace(parts[1].name, parts[2].name));
      if (syntax.is_call_to("$") || syntax.is_call_to("@")) return add(parts[1]);
      if (syntax.is_call_to("<<-")) local.insert(root_of(parts[1]).name);
      if (syntax.is_call_to("<-") || syntax.is_call_to("=") || syntax.is_call_to("for"))
        local.insert(parts[1].name);
    }
    if (syntax.kind == Syntax::Kind::call) called.insert(parts[0].name);
    for (const Syntax& part : parts) add(part);
  }

  static const Syntax& root_of(const Syntax& target) {
    return target.parts.size() > 1 ? root_of(target.parts[1]) : target;
  }
};

// Null if the code fails.
SEXP value_of(SEXP code, SEXP environment) {
  int failed = 0;
  SEXP value = R_tryEvalSilent(code, environment, &failed);
  return failed == 0 ? value : nullptr;
}

class Finder {
 public:
  Finder(SEXP closure, SEXP watched) : home_(environment_of(closure)), watched_(watched) {}

  // A call skips the variables that are not functions, so one name can have two meanings.
  void find(const std::string& name, bool is_called) {
    if (name.empty() || name.size() > kLongestName || !seen_.emplace(name, is_called).second)
      return;
    SEXP symbol = symbol_of(name);
    SEXP first = nullptr;
    for (SEXP place = home_; place != R_EmptyEnv; place = parent_of(place)) {
      if (!R_existsVarInFrame(place, symbol)) continue;
      if (R_BindingIsActive(symbol, place)) return;
      if (symbol == R_DotsSymbol) return find_dots(place);
      SEXP value = value_of(symbol, place);
      if (value == nullptr) return;
      if (Rf_isFunction(value)) {
        if (!holds_closure(value, watched_)) return;
        functions[name] = value;
        if (first != nullptr) values[name] = first;
        return;
      }
      if (first == nullptr) add_value(name, first = value);
      if (!is_called) return;
    }
  }

  void find_in_package(const std::string& package, const std::string& name) {
    if (package.empty() || name.empty()) return;
    const Rcpp::Shield<SEXP> call(
        Rf_lang3(R_DoubleColonSymbol, symbol_of(package), symbol_of(name)));
    SEXP value = value_of(call, R_BaseEnv);
    if (value != nullptr && TYPEOF(value) == CLOSXP && holds_closure(value, watched_)) {
      functions[text(package, "::", name)] = value;
    }
  }

  std::map<std::string, Rcpp::RObject> functions;
  std::map<std::string, Rcpp::RObject> values;

 private:
  void add_value(const std::string& name, SEXP value) {
    if (holds_closure(value, watched_)) values[name] = value;
    if (!Rf_isString(value) || XLENGTH(value) > kLongestName) return;
    for (R_xlen_t i = 0; i < XLENGTH(value); ++i) {
      SEXP word = STRING_ELT(value, i);
      if (Rf_getCharCE(word) != CE_BYTES) find(Rf_translateCharUTF8(word), true);
    }
  }

  void find_dots(SEXP place) {
    const Rcpp::Shield<SEXP> call(
        Rf_lang2(Rf_findFun(Rf_install("list"), R_BaseEnv), R_DotsSymbol));
    SEXP dots = value_of(call, place);
    if (dots != nullptr && holds_closure(Rcpp::Shield<SEXP>(dots), watched_)) values["..."] = dots;
  }

  SEXP home_;
  SEXP watched_;
  std::set<std::pair<std::string, bool>> seen_;
};

Finder named_by(SEXP closure, SEXP watched) {
  Finder finder(closure, watched);
  Names names;
  try {
    names.add(*syntax_of(closure));
  } catch (const Declined&) {
    return finder;
  }
  for (const std::string& name : names.called) finder.find(name, true);
  for (const std::string& name : names.read) {
    if (names.local.count(name) + names.called.count(name) == 0) finder.find(name, false);
  }
  for (const auto& [package, name] : names.qualified) finder.find_in_package(package, name);
  return finder;
}

SEXP list_of(const std::map<std::string, Rcpp::RObject>& values) {
  const auto count = static_cast<R_xlen_t>(values.size());
  const Rcpp::Shield<SEXP> list(Rf_allocVector(VECSXP, count));
  const Rcpp::Shield<SEXP> names(Rf_allocVector(STRSXP, count));
  R_xlen_t i = 0;
  for (const auto& [name, value] : values) {
    SET_STRING_ELT(names, i, Rf_mkCharCE(name.c_str(), CE_UTF8));
    SET_VECTOR_ELT(list, i++, value);
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  return list;
}

}  // namespace

// Whether x, or a closure in it, is or may call one of R's own functions that has a `watched` name.
// [[Rcpp::export(rng = false)]]
bool cpp_reaches_watched(SEXP x, SEXP watched) {
  std::vector<Rcpp::RObject> found{Rcpp::RObject(x)};
  std::set<SEXP> seen{x};
  const auto add = [&](SEXP value) {
    if (holds_closure(value, watched) && seen.insert(value).second) found.emplace_back(value);
  };
  for (std::size_t next = 0; next < found.size();) {
    SEXP value = found[next++];
    if (TYPEOF(value) == VECSXP) {
      for (R_xlen_t i = 0; i < XLENGTH(value); ++i) add(VECTOR_ELT(value, i));
    } else if (TYPEOF(value) == CLOSXP) {
      if (role_of(value, watched) == Role::watched) return true;
      const Finder finder = named_by(value, watched);
      for (const auto& [name, function] : finder.functions) add(function);
      for (const auto& [name, other] : finder.values) add(other);
    }
  }
  return false;
}

// Whether x is, or is a list that holds, a closure that is not R's own or has a `watched` name.
// [[Rcpp::export(rng = false)]]
bool cpp_holds_closure(SEXP x, SEXP watched) { return holds_closure(x, watched); }

// Of what the closure's code names outside itself: the `functions` for which cpp_holds_closure()
// is true, and the other `values` for which it is or which hide one of those. NULL if there is
// none.
// [[Rcpp::export(rng = false)]]
SEXP cpp_named_closures(SEXP closure, SEXP watched) {
  const Finder finder = named_by(closure, watched);
  if (finder.functions.empty() && finder.values.empty()) return R_NilValue;
  const Rcpp::Shield<SEXP> functions(list_of(finder.functions));
  const Rcpp::Shield<SEXP> values(list_of(finder.values));
  return list_of({{"functions", Rcpp::RObject(functions)}, {"values", Rcpp::RObject(values)}});
}
