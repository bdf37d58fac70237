#include "bridge/turns/lookup.h"

#include <set>
#include <unordered_map>

#include "bridge/syntax.h"

namespace gpufuse::turns {
namespace {

constexpr int kMostWords = 256;

bool is_rs_own(SEXP environment) {
  static const std::set<std::string> own = {"base",      "stats",    "utils",    "methods", "tools",
                                            "grDevices", "graphics", "parallel", "splines"};
  return R_IsNamespaceEnv(environment) != FALSE &&
         own.count(CHAR(STRING_ELT(R_NamespaceEnvSpec(environment), 0))) > 0;
}

bool has_effect(SEXP code) {
  static const Symbols effects{"stop",     "warning", "message",  "cat", "print",
                               "readline", "quit",    "set.seed", "<<-", "return"};
  if (TYPEOF(code) != LANGSXP) return false;
  if (CAR(code) != R_BraceSymbol && CAR(code) != Rf_install("if")) return effects.has(CAR(code));
  for (code = CDR(code); !Rf_isNull(code); code = CDR(code)) {
    if (has_effect(CAR(code))) return true;
  }
  return false;
}

void evaluate_quietly(SEXP code, SEXP place, Found& found) {
  int failed = 0;
  SEXP value = R_tryEvalSilent(code, place, &failed);
  found.exists = failed == 0;
  if (found.exists) found.value = value;
}

// Unlike the last, this leaves the caller's frames and its handlers of warnings in sight.
void evaluate_argument(SEXP code, SEXP place, Found& found) {
  struct Job {
    SEXP code;
    SEXP place;
    bool failed;
  } job{code, place, false};
  const auto run = [](void* data) {
    return Rf_eval(static_cast<Job*>(data)->code, static_cast<Job*>(data)->place);
  };
  const auto fail = [](SEXP /*error*/, void* data) {
    static_cast<Job*>(data)->failed = true;
    return R_NilValue;
  };
  found.value = unwinding([&] { return R_tryCatchError(run, &job, fail, &job); });
  found.exists = !job.failed;
}

Found value_in(SEXP symbol, SEXP place) {
  Found found;
  found.place = place;
  if (R_BindingIsActive(symbol, place) != FALSE) {
    found.has_effect = true;
  } else if (place == R_GlobalEnv || place == R_BaseEnv || R_EnvironmentIsLocked(place) != FALSE) {
    evaluate_quietly(symbol, place, found);
  } else if (symbol == R_DotsSymbol) {
    const Rcpp::Shield<SEXP> all(base_call("list", symbol));
    const Rcpp::Shield<SEXP> written(
        Rf_eval(Rcpp::Shield<SEXP>(base_call("substitute", all)), place));
    for (SEXP rest = CDR(written); !Rf_isNull(rest); rest = CDR(rest))
      found.has_effect = found.has_effect || has_effect(CAR(rest));
    if (Rf_length(written) > 1 && !found.has_effect) evaluate_argument(all, place, found);
  } else {
    // This gives an argument's expression, and any other variable's value.
    SEXP written = Rf_eval(Rcpp::Shield<SEXP>(base_call("substitute", symbol)), place);
    if (written == R_MissingArg) return found;
    found.has_effect = has_effect(written);
    const bool computes = TYPEOF(written) == LANGSXP && CAR(written) != Rf_install("function");
    if (!found.has_effect) (computes ? evaluate_argument : evaluate_quietly)(symbol, place, found);
  }
  return found;
}

}  // namespace

SEXP base_call(const char* function, SEXP argument) {
  return Rf_lang2(Rf_findFun(Rf_install(function), R_BaseEnv), argument);
}

Function function_of(SEXP function, SEXP name) {
  // The entries keep the functions alive, so that no other can come to have one's address.
  static auto& known = *new std::unordered_map<SEXP, std::pair<Rcpp::RObject, Rcpp::RObject>>;
  static SEXP mark = Rf_install("gpufuse_record");
  auto entry = known.find(function);
  if (entry == known.end()) {
    const bool is_closure = TYPEOF(function) == CLOSXP;
    SEXP home = is_closure ? environment_of(function) : R_BaseNamespace;
    const bool is_own = is_rs_own(Rf_topenv(R_NilValue, home));
    if (R_IsNamespaceEnv(home) == FALSE && !Rf_isS4(function) &&
        Rf_isNull(Rf_getAttrib(function, mark))) {
      return {is_own ? Role::opaque : Role::entered, R_NilValue};
    }
    const Rcpp::Shield<SEXP> hint(Rf_mkString(name != nullptr ? name_of(name) : ""));
    const Rcpp::Shield<SEXP> own(Rf_ScalarLogical(static_cast<int>(is_own)));
    const Rcpp::Shield<SEXP> call(Rf_lang4(Rf_install("role_in_twin"), function, hint, own));
    const Rcpp::RObject role(eval_in_package(call));
    entry = known.emplace(function, std::pair(Rcpp::RObject(function), role)).first;
  }
  SEXP role = entry->second.second;
  return {static_cast<Role>(Rf_asInteger(VECTOR_ELT(role, 0))), VECTOR_ELT(role, 1)};
}

Found find(SEXP name, SEXP environment, bool is_called) {
  Found found;
  if (TYPEOF(name) == LANGSXP) {
    evaluate_quietly(name, R_BaseEnv, found);
    return found;
  }
  for (SEXP place = environment; place != R_EmptyEnv; place = parent_of(place)) {
    if (R_existsVarInFrame(place, name) == FALSE) continue;
    found = value_in(name, place);
    if (!is_called || !found.exists || Rf_isFunction(found.value) != FALSE) return found;
  }
  return {};
}

std::vector<SEXP> words_in(SEXP value) {
  std::vector<SEXP> symbols;
  if (!Rf_isString(value) || XLENGTH(value) > kMostWords) return symbols;
  for (R_xlen_t i = 0; i < XLENGTH(value); ++i) {
    if (SEXP symbol = symbol_for(STRING_ELT(value, i))) symbols.push_back(symbol);
  }
  return symbols;
}

}  // namespace gpufuse::turns
