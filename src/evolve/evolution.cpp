#include "evolve/evolution.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace gpufuse::evolve {
namespace {

// The steps of the first batch. The time that it takes sets the size of the next.
constexpr Index kFirstBatchWork = 20000000;

}  // namespace

Evolution::Evolution(Rules rules) : SingleObjective(std::move(rules)) {
  const Index count = rules_.count();
  const Type type = gene_type(rules_, space_);
  for (Array& genes : genes_) genes = space_.zeros(type, count * rules_.genes);
  for (Array& scores : scores_) scores = space_.make(space_.real(), count);
  space_.write(genes_[0], 0, space_.copy_of(rules_.suggestions, type));
}

void Evolution::use(Fitness fitness) {
  if (rules_.noisy) return Search::use(std::move(fitness));
  if (!breeder_) {
    const Index work = rules_.count() * std::max<Index>(rules_.genes, fitness.work());
    batch_ = static_cast<int>(std::clamp<Index>(kFirstBatchWork / work, 1, history_.most_slots()));
  }
  breeder_ = Breeder(rules_, std::move(fitness));
}

Arguments Evolution::populations(int generation) const {
  Arguments arguments;
  const int now = generation % 2;
  add_arguments(arguments, generation, rules_.count(), rules_.island_size, rules_.islands,
                genes_[1 - now], scores_[1 - now], genes_[now], scores_[now], is_new_,
                history_.progress());
  return arguments;
}

void Evolution::launch_breed(Breeder& breeder, int generation, int parents_slot, int generations) {
  Array ranking;
  if (needs_ranking(rules_) && generation > 1 && generations > 0) {
    ranking = space_.order({{scores_[1 - generation % 2], true}}, rules_.island_size);
  }
  const bool migrates = (generation - 1) % rules_.migration_interval == 0;
  Arguments arguments = populations(generation);
  add_arguments(arguments, rules_.key, rules_.first_run * rules_.run_size(), rules_.suggested(),
                rules_.elites, migrates ? rules_.migrants : 0, space_.number(rules_.pcrossover),
                space_.number(rules_.pmutation), space_.number(rules_.stepsize), bounds_, ranking);
  history_.add_to(arguments, parents_slot);
  breeder.breed(std::move(arguments), generations);
}

void Evolution::finish(int generation, int slot) const {
  history_.finish(genes_[generation % 2], scores_[generation % 2], generation, slot);
}

void Evolution::queue_batch(int slots) {
  const int first = generation() + 1;
  if (breeder_->chains()) return launch_breed(*breeder_, first, -1, slots);
  for (int slot = 0; slot < slots; ++slot) {
    launch_breed(*breeder_, first + slot, breeder_->overlaps() ? slot - 1 : -1);
    if (!breeder_->overlaps()) finish(first + slot, slot);
  }
  // Another kernel would round the mean otherwise, and where a batch ends depends on timing.
  if (breeder_->overlaps()) launch_breed(*breeder_, first + slots, slots - 1, 0);
}

void Evolution::advance(int most) {
  if (!breeder_) return Search::advance(most);
  space_.check_device();
  const auto start = std::chrono::steady_clock::now();
  const int slots = std::min(most, batch_);
  History::Fault fault{};
  try {
    queue_batch(slots);
    // The host has nothing else to do until the batch ends.
    if (rules_.runs == 1 && generation() + slots == rules_.maxiter) {
      final_ = copy_of_run(0, rules_.maxiter);
    }
    fault = history_.collect(slots);
  } catch (...) {
    // As in Search::advance().
    history_.collect(slots);
    throw;
  }
  if (fault[0] == 0 || !record().any_is(Progress::running)) {
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    batch_ = static_cast<int>(
        std::clamp<double>(slots * kBatchSeconds / took.count(), 1, history_.most_slots()));
    return;
  }
  // The parents are intact and the random numbers will be the same, so the generation can be
  // redone.
  history_.clear_fault();
  final_.reset();
  batch_ = 1;
  breeder_->recover(fault[0], fault[1]);
}

Candidates Evolution::propose() {
  const int next = generation() + made_ + 1;
  const Index count = rules_.count();
  is_new_ = space_.zeros(Type::logical, count);
  replaced_ = false;
  if (!without_fitness_) without_fitness_.emplace(rules_, std::nullopt);
  launch_breed(*without_fitness_, next);

  const int step = has_pairs() ? 2 : 1;
  const Array genomes = space_.make(space_.real(), step * count * rules_.genes);
  for (int k = 0; k < step; ++k) {
    copy_rows(statistics_, genes_[(next + k) % 2], rules_.genes, 0, count, genomes, rules_.shift(),
              k, step);
  }
  return {genomes, rules_.noisy ? Array() : is_new_, next,
          Index{step} * rules_.first_run * rules_.run_size(), scores_[next % 2]};
}

void Evolution::replace_children(const Array& genomes) {
  const Array& children = genes_[(generation() + 1) % 2];
  if (genomes.length != children.length) throw Error("shape", "the genomes have the wrong length.");
  // A run that has stopped may have its last generation in this array.
  const Index size = Index{rules_.run_size()} * rules_.genes;
  for (int run = 0; run < rules_.runs; ++run) {
    if (goes_on(record().progress[run]))
      space_.write(children, run * size, genomes, run * size, size);
  }
  replaced_ = true;
}

void Evolution::accept(const Array& values, int slot) {
  if (!without_fitness_) throw Error("argument", "no generation has been bred.");
  const int next = generation() + made_ + 1;
  Arguments arguments = populations(next);
  add_arguments(arguments, values, static_cast<int>(rules_.noisy || replaced_),
                static_cast<int>(has_pairs()));
  without_fitness_->accept(arguments);
  finish(next, slot);
  ++made_;
}

void Evolution::collect(int slots) {
  history_.collect(slots);
  made_ = 0;
}

void Evolution::improve(int run, const Array& genome, const Array& fitness) {
  const Progress& state = record().progress.at(run);
  final_.reset();
  space_.write(genes_[state.generations % 2], Index{state.best_at} * rules_.genes, genome);
  space_.write(scores_[state.generations % 2], state.best_at, fitness);
  history_.improve(run, genome, fitness);
}

Population Evolution::population(int run) const {
  const int made = record().progress.at(run).generations;
  return final_ && made == rules_.maxiter ? *final_ : copy_of_run(run, made);
}

Population Evolution::copy_of_run(int run, int generation) const {
  const Index size = rules_.run_size();
  const int last = generation % 2;
  return {rows_of(genes_[last], rules_.genes, run * size, size, rules_.shift()),
          rows_of(scores_[last], 1, run * size, size)};
}

Array varied(const Rules& rules, const Array& genomes, const Array& mates, double elapsed) {
  const Workspace host(false);
  const Kernels kernels = breeding_on_host(rules);
  const Index count = genomes.length / rules.genes;
  const Array children = host.make(genomes.type, genomes.length);
  kernels.launch("vary", kernels.items(count), {}, static_cast<int>(count), rules.key, elapsed,
                 host.copy_of(rules.bounds, Type::float64), genomes, mates, children);
  Array rows = host.make(Type::float64, genomes.length);
  copy_rows(statistics_kernels(host), children, rules.genes, 0, count, rows, rules.shift());
  return rows;
}

}  // namespace gpufuse::evolve
