// Exports: what the turns of a loop may do, their twins, and making them in R.
#include <chrono>

#include "bridge/object.h"
#include "bridge/scope/byte_code.h"
#include "bridge/scope/report.h"
#include "bridge/turns/effects.h"
#include "bridge/turns/independence.h"
#include "bridge/turns/resampling.h"
#include "bridge/turns/runner.h"
#include "bridge/turns/twin.h"
#include "gpufuse_types.h"
#include "memory/context.h"
#include "memory/heuristics.h"

using namespace gpufuse;
using Rcpp::Named;

namespace {

SEXP described(const turns::Effects& effects) {
  if (!effects.reason.empty()) return Rf_mkString(effects.reason.c_str());
  static const char* fields[] = {"draws", "draws_in_loop", "quotes", ""};
  const Rcpp::Shield<SEXP> list(Rf_mkNamed(VECSXP, fields));
  int k = 0;
  for (const bool flag : {effects.draws, effects.draws_in_loop, effects.quotes})
    SET_VECTOR_ELT(list, k++, Rf_ScalarLogical(static_cast<int>(flag)));
  return list;
}

// Those of `symbols` for which `wanted` is true.
template <typename Wanted>
SEXP names_of(const turns::Symbols& symbols, Wanted wanted) {
  std::vector<std::string> names;
  for (SEXP symbol : symbols) {
    if (wanted(symbol)) names.emplace_back(Rf_translateCharUTF8(PRINTNAME(symbol)));
  }
  return strings_of(names);
}

}  // namespace

// Why the code may have side effects in `environment`, or else a list of its turns::Effects.
// [[Rcpp::export(rng = false)]]
SEXP cpp_effects(SEXP code, SEXP environment, bool reads_data) {
  return described(turns::effects_of(*turns::usage_of(R_NilValue, code), environment, reads_data));
}

// The same for a `for` loop, whose turns must also be independent.
// [[Rcpp::export(rng = false)]]
SEXP cpp_loop_effects(SEXP loop, SEXP frame, bool reads_data) {
  const auto proof = turns::independence_of(loop);
  if (!proof->reason.empty()) return Rf_mkString(proof->reason.c_str());
  turns::LoopVariables variables{frame, proof->usage->assigned};
  variables.names.add(CADR(loop));
  for (SEXP name : variables.names) {
    if (R_EnvironmentIsLocked(frame) != FALSE ||
        (R_existsVarInFrame(frame, name) != FALSE &&
         (R_BindingIsActive(name, frame) != FALSE || R_BindingIsLocked(name, frame) != FALSE))) {
      return Rf_mkString("it assigns to a locked or active binding");
    }
  }
  return described(turns::effects_of(*proof->usage, frame, reads_data, variables));
}

// The variables of a loop whose turns are independent. See turns::Independence. The `occasional`
// temporaries are assigned only in some turns, and the `shadowing` ones may be called first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_loop_variables(SEXP loop) {
  const auto proof = turns::independence_of(loop);
  const turns::Usage& usage = *proof->usage;
  Rcpp::List results(proof->results.size());
  turns::Symbols filled;
  R_xlen_t k = 0;
  for (const turns::Filled& result : proof->results) {
    filled.add(result.variable);
    results[k++] =
        Rcpp::List::create(Named("variable") = result.variable,
                           Named("field") = result.field != nullptr ? result.field : R_NilValue,
                           Named("position") = result.position, Named("side") = result.side + 1,
                           Named("rank") = result.rank, Named("is_read") = result.is_read);
  }
  const auto is_occasional = [&](SEXP name) {
    return !filled.has(name) && !usage.always_assigned.has(name);
  };
  const auto is_shadowing = [&](SEXP name) {
    return !filled.has(name) && std::any_of(usage.uses.begin(), usage.uses.end(), [&](auto& use) {
      return use.name == name && use.how == turns::Use::How::called;
    });
  };
  const Rcpp::RObject assigned(names_of(usage.assigned, [](SEXP) { return true; }));
  const Rcpp::RObject occasional(names_of(usage.assigned, is_occasional));
  const Rcpp::RObject shadowing(names_of(usage.assigned, is_shadowing));
  return Rcpp::List::create(Named("results") = results, Named("assigned") = assigned,
                            Named("occasional") = occasional, Named("shadowing") = shadowing,
                            Named("has_next") = usage.has_next,
                            Named("reads_shape") = proof->reads_shape);
}

// The variables of `frame` that no compiled function may read, until the next call.
// [[Rcpp::export(rng = false)]]
void cpp_hide_variables(SEXP frame, const std::vector<std::string>& names) {
  hide_variables(frame, names);
}

// For a list that may hold functions. See turns::Twins::result().
// [[Rcpp::export(rng = false)]]
SEXP cpp_twin(SEXP values) {
  turns::Twins twins;
  SEXP twin = twins.of_value(values);
  return twins.result(twin != nullptr ? twin : values);
}

// The same for code, whose `twin` is the environment in which to run it.
// [[Rcpp::export(rng = false)]]
SEXP cpp_twin_scope(SEXP code, SEXP environment) {
  turns::Twins twins;
  return twins.result(twins.scope_for(*turns::usage_of(R_NilValue, code), environment));
}

// [[Rcpp::export(rng = false)]]
void cpp_release_twins(SEXP made) { turns::release_twins(made); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_without_twins(SEXP x, SEXP made) { return turns::without_twins(x, made); }

// The addresses of the routines in turns/runner.h, counting from 1.
// [[Rcpp::export(rng = false)]]
SEXP cpp_turn_routine(int which) {
  static SEXP addresses[] = {scope::address_of(turns::run_calls),
                             scope::address_of(turns::run_body),
                             scope::address_of(turns::start_turn)};
  return addresses[which - 1];
}

// Tells with_gpu()'s evaluator what taking over a loop has cost, so that it leaves code with many
// tiny ones to R.
// [[Rcpp::export(rng = false)]]
void cpp_charge_loop(double turns) {
  constexpr double kStepsOfLoop = 250;
  constexpr double kElementsInTurn = 2000;
  scope::spend(kStepsOfLoop);
  scope::earn(kElementsInTurn * turns);
}

// Seconds on a steady clock, and a number that grows when a device is opened or a kernel compiled.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_clock() {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  const bool is_open = context_if_open() != nullptr;
  return {now.count(), is_open ? 1 + static_cast<double>(stats().compiles) : 0};
}

// For a loop that has run on the device. It has judged for itself that its kernel pays.
// [[Rcpp::export(rng = false)]]
void cpp_note_offloaded() {
  scope::note_offloaded();
  heuristics().compiling.credit = std::max(heuristics().compiling.credit, 0.0);
}

// Whether code with this environment is a script's, or that of the package which calls with_gpu().
// [[Rcpp::export(rng = false)]]
bool cpp_is_users(SEXP environment) { return scope::is_users(environment); }

// A list of the matrix of indices that boot::boot() would draw from `seed`, and of the next seed.
// [[Rcpp::export(rng = false)]]
SEXP cpp_resamples(SEXP seed, int n, int replicates) {
  constexpr R_xlen_t kSeedLength = 626;
  if (Rf_xlength(seed) != kSeedLength) throw Error("internal", "the seed is of another generator.");
  const Rcpp::Shield<SEXP> both(Rf_allocVector(VECSXP, 2));
  SEXP indices = SET_VECTOR_ELT(both, 0, allocate_vector(Type::integer, Index{n} * replicates));
  SEXP next = SET_VECTOR_ELT(both, 1, Rf_duplicate(seed));
  turns::resample_as_r_does(INTEGER(next), n, INTEGER(indices), XLENGTH(indices));
  Rf_setAttrib(indices, R_DimSymbol, Rcpp::IntegerVector{replicates, n});
  return both;
}
