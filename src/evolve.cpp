// Exports: the genetic algorithm and differential evolution.
#include "algorithms/random/host_random.h"
#include "bridge/object.h"
#include "bridge/settings.h"
#include "codegen/parallel_compile.h"
#include "evolve/evolution.h"
#include "gpufuse_types.h"
#include "memory/host.h"
#include "user_kernels/user_kernel.h"

using namespace gpufuse;
using evolve::Evolution;
using Rcpp::Named;

namespace {

using Handle = Rcpp::XPtr<Evolution>;

evolve::Rules rules_of(const Rcpp::List& settings) {
  const auto words = [&](const char* name) { return Rcpp::as<std::string>(settings[name]); };
  const auto number = [&](const char* name) { return Rcpp::as<double>(settings[name]); };
  const auto count = [&](const char* name) { return Rcpp::as<int>(settings[name]); };
  evolve::Rules rules;
  rules.genome = words("genome");
  rules.genes = count("genes");
  rules.bounds = Rcpp::as<std::vector<double>>(settings["bounds"]);
  rules.runs = count("runs");
  rules.all_runs = count("all_runs");
  rules.first_run = count("first_run");
  rules.islands = count("islands");
  rules.island_size = count("popSize") / rules.islands;
  rules.selection = words("selection");
  rules.crossover = words("crossover");
  rules.mutation = words("mutation");
  rules.differential = count("differential") != 0;
  rules.pcrossover = number("pcrossover");
  rules.pmutation = number("pmutation");
  rules.stepsize = number("stepsize");
  rules.elites = count("elites");
  rules.migrants = count("migrants");
  rules.migration_interval = count("migrationInterval");
  rules.patience = count("run");
  rules.enough = number("maxFitness");
  rules.key = key_of(Rcpp::as<std::vector<double>>(settings["seed"]));
  rules.draws = count("draws") != 0;
  return rules;
}

evolve::Breeder breeder_of(const evolve::Rules& rules, SEXP fitness, SEXP arguments) {
  return {rules,
          Rf_isNull(fitness) ? nullptr : object_of(fitness),
          extras_of(arguments),
          {},
          max_steps()};
}

// Where the search stands.
Rcpp::List describe(const Evolution& evolution) {
  std::vector<bool> running;
  bool all_missing = false;
  for (const evolve::Progress& run : evolution.progress()) {
    running.push_back(run.stopped == evolve::Progress::running);
    all_missing |= run.stopped == evolve::Progress::all_missing;
  }
  return Rcpp::List::create(Named("generation") = evolution.generation(),
                            Named("running") = running, Named("all_missing") = all_missing);
}

}  // namespace

// A search, or the reason why `fitness` does not compile. With a NULL fitness, R evaluates.
// [[Rcpp::export(rng = false)]]
SEXP cpp_evolution(const Rcpp::List& settings, SEXP fitness, SEXP arguments, SEXP suggestions) {
  kernels::require_device();
  const evolve::Rules rules = rules_of(settings);
  try {
    const ParallelCompile parallel([&rules] { return Evolution::sources(rules); });
    evolve::Breeder breeder = breeder_of(rules, fitness, arguments);
    const NodePtr start =
        Rf_isNull(suggestions) ? nullptr : node_of(suggestions, !context().info().fp64);
    return Handle(std::make_unique<Evolution>(rules, std::move(breeder), start).release());
  } catch (const Declined& declined) {
    if (Rf_isNull(fitness)) throw Error("device", declined.what());
    return Rf_mkString(declined.what());
  }
}

// Reads the fitness's captured data again. NULL, or the reason why it no longer compiles.
// [[Rcpp::export(rng = false)]]
SEXP cpp_evolution_reread(SEXP search, SEXP fitness, SEXP arguments) {
  Evolution& evolution = *Handle(search);
  try {
    evolution.use(breeder_of(evolution.rules(), fitness, arguments));
  } catch (const Declined& declined) {
    return Rf_mkString(declined.what());
  }
  return R_NilValue;
}

// Frees the populations now, not at R's next collection.
// [[Rcpp::export(rng = false)]]
void cpp_evolution_close(SEXP search) { Handle(search).release(); }

// Where the search stands, or NULL if the next generation needs R.
// [[Rcpp::export(rng = false)]]
SEXP cpp_evolution_advance(SEXP search, int most) {
  Evolution& evolution = *Handle(search);
  try {
    evolution.advance(most);
  } catch (const Declined&) {
    return R_NilValue;
  }
  host::check_interrupt();
  return describe(evolution);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_evolution_breed(SEXP search) {
  Evolution& evolution = *Handle(search);
  evolution.breed();
  const Rcpp::Shield<SEXP> offspring(make_array(evolution.offspring(0, evolution.rules().count())));
  const Rcpp::Shield<SEXP> is_new(make_array(evolution.is_new()));
  return Rcpp::List::create(Named("offspring") = static_cast<SEXP>(offspring),
                            Named("is_new") = static_cast<SEXP>(is_new),
                            Named("number") = evolution.generation() + 1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_evolution_accept(SEXP search, SEXP fitness) {
  Evolution& evolution = *Handle(search);
  evolution.accept(node_of(fitness, !context().info().fp64));
  return describe(evolution);
}

// `run` counts from 1.
// [[Rcpp::export(rng = false)]]
void cpp_evolution_improve(SEXP search, int run, SEXP genome, double fitness) {
  Handle(search)->improve(run - 1, node_of(genome, !context().info().fp64), fitness);
}

// Each run's best fitness, its genome, and the generations that it has made.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_evolution_best(SEXP search) {
  const Evolution& evolution = *Handle(search);
  std::vector<int> generations;
  for (const evolve::Progress& run : evolution.progress()) generations.push_back(run.generations);
  const Rcpp::Shield<SEXP> solution(download_vector(evolution.best_genomes()));
  return Rcpp::List::create(Named("fitnessValue") = evolution.best_fitness(),
                            Named("solution") = static_cast<SEXP>(solution),
                            Named("iter") = generations);
}

// The statistics of a run's generations from `first` on, one generation after another.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_evolution_trace(SEXP search, int run, int first) {
  const std::vector<double>& trace = Handle(search)->trace(run - 1);
  const std::size_t skipped = static_cast<std::size_t>(first - 1) * Evolution::kStatistics;
  return {trace.begin() + static_cast<Index>(std::min(skipped, trace.size())), trace.end()};
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_evolution_population(SEXP search, int run) {
  return Handle(search)->population(run - 1);
}

// [[Rcpp::export(rng = false)]]
NodePtr cpp_evolution_fitness(SEXP search, int run) { return Handle(search)->fitness(run - 1); }
