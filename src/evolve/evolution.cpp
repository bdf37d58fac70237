#include "evolve/evolution.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "algorithms/sort/sample_sort.h"
#include "algorithms/sort/sort.h"
#include "schedule/evaluate.h"

namespace gpufuse::evolve {
namespace {

constexpr Index kStatsWords = 5;
// Bounds on the generations between waits: their number, their samples, the steps of the first
// batch, and the time of later ones. Only a wait lets R see an interrupt.
constexpr Index kMostSlots = 256;
constexpr Index kMostSamples = Index{1} << 22;
constexpr Index kFirstBatchWork = 20000000;
constexpr double kBatchSeconds = 0.1;

// One work-group finds the statistics and every generation waits for it, so it is large.
int stats_group_size() {
  const Context& current = context();
  return current.is_cpu() || current.info().max_group_size < 512 ? current.group_size() : 512;
}

std::string stats_source() {
  return define("GF_SAMPLE", kSampleSize) + define("GF_LOCAL_SIZE", stats_group_size()) +
         include("evolve/statistics.cl");
}

enum FaultWord { fault_number, fault_detail };

NodePtr whole(const BufferPtr& buffer, Type type) {
  return stored(buffer, type, static_cast<Index>(buffer->bytes() / size_of(type)));
}

}  // namespace

std::vector<std::string> Evolution::sources(const Rules& rules) {
  std::vector<std::string> sources{stats_source(), short_sort_source(SortOutput::values)};
  if (rules.elites > 1) sources.push_back(short_sort_source(SortOutput::positions));
  return sources;
}

Evolution::Evolution(Rules rules, Breeder breeder, const NodePtr& suggestions)
    : rules_(std::move(rules)),
      breeder_(std::move(breeder)),
      home_(&context()),
      real_(context().real_type()),
      stats_program_(program(stats_source())),
      sample_size_(std::min(rules_.run_size(), kSampleSize)),
      parts_(static_cast<int>(divide_up(rules_.island_size, kStatsPart))),
      most_slots_(static_cast<int>(
          std::clamp<Index>(kMostSamples / sample_size_ / rules_.runs, 1, kMostSlots))),
      progress_(rules_.runs),
      traces_(rules_.runs) {
  const Index count = rules_.count();
  const Index runs = rules_.runs;
  const Index work = count * std::max<Index>(rules_.genes, breeder_.work());
  batch_ = static_cast<int>(std::clamp<Index>(kFirstBatchWork / work, 1, most_slots_));
  if (parts_ == 1 && rules_.islands == 1) parts_ = 0;

  for (BufferPtr& genes : genes_) genes = allocate_zeros(gene_type(rules_), count * rules_.genes);
  for (BufferPtr& fitness : fitness_) fitness = allocate(real_, count);
  const auto bounds = static_cast<Index>(rules_.bounds.size());
  bounds_ = upload({rules_.bounds.data(), Type::float64, bounds}, real_);
  fault_ = allocate_zeros(Type::integer, 3);
  progress_on_device_ = allocate_zeros(Type::integer, 4 * runs);
  partial_stats_ = allocate(Type::index, kStatsWords * runs * rules_.islands * parts_);
  stats_ = allocate(Type::index, kStatsWords * runs * rules_.islands);
  best_fitness_ = allocate(real_, 2 * runs);
  best_genomes_ = allocate(gene_type(rules_), runs * rules_.genes);
  trace_ = allocate(real_, runs * most_slots_ * kStatistics);
  samples_ = allocate(real_, runs * most_slots_ * sample_size_);

  if (suggestions) {
    suggested_ = static_cast<int>(suggestions->length / rules_.genes);
    scatter(convert(suggestions, gene_type(rules_)), positions(suggestions->length), genes_[0]);
  }
}

void Evolution::add_history(Arguments& arguments, int slot) const {
  add_arguments(arguments, rules_.runs, rules_.patience, Real{rules_.enough}, slot, best_fitness_,
                best_genomes_, trace_, samples_);
}

Arguments Evolution::populations(int generation) const {
  if (&context() != home_) throw Error("device", "the device was changed during the search.");
  Arguments arguments;
  const int now = generation % 2;
  add_arguments(arguments, generation, rules_.count(), rules_.island_size, rules_.islands,
                genes_[1 - now], fitness_[1 - now], genes_[now], fitness_[now], is_new_,
                progress_on_device_);
  return arguments;
}

void Evolution::launch_breed(Breeder& breeder, int generation, int parents_slot) {
  // The statistics name the best individual, so only more elites than one need a sort.
  BufferPtr ranking;
  if (rules_.elites > 1 && generation > 1) {
    const SortKey fittest{whole(fitness_[1 - generation % 2], real_), true};
    ranking = evaluate(order({fittest}, rules_.island_size));
  }
  const bool migrates = (generation - 1) % rules_.migration_interval == 0;
  Arguments arguments = populations(generation);
  add_arguments(arguments, rules_.key, rules_.first_run * rules_.run_size(), suggested_,
                rules_.elites, migrates ? rules_.migrants : 0);
  for (const double rate : {rules_.pcrossover, rules_.pmutation, rules_.stepsize}) {
    add_argument(arguments, Real{rate});
  }
  add_arguments(arguments, bounds_, ranking, stats_, fault_);
  add_history(arguments, parents_slot);
  breeder.breed(std::move(arguments));
}

void Evolution::launch_stats(int generation, int slot) {
  const BufferPtr& fitness = fitness_[generation % 2];
  if (parts_ > 0) {
    launch(stats_program_, "stats_of_parts",
           grid_of(Index{rules_.runs} * rules_.islands * parts_, stats_group_size()), fitness,
           rules_.island_size, parts_, partial_stats_);
  }
  const int words = rules_.genes * static_cast<int>(size_of(gene_type(rules_)) / sizeof(int));
  Arguments arguments;
  add_arguments(arguments, fitness, rules_.island_size, rules_.islands, parts_, partial_stats_,
                generation, genes_[generation % 2], words, fault_, progress_on_device_, stats_);
  add_history(arguments, slot);
  launch(context().queue(), stats_program_.kernel("finish_generation"),
         grid_of(rules_.runs, stats_group_size()), arguments);
}

std::array<int, 3> Evolution::collect(int slots) {
  const Index runs = rules_.runs;
  const Index rows = slots * runs;
  const NodePtr sorted = sort(stored(samples_, real_, rows * sample_size_), sample_size_);
  launch(stats_program_, "hinges", grid_of(divide_up(rows, context().group_size())),
         evaluate(sorted), rows, sample_size_, trace_);

  std::vector<double> trace(rows * kStatistics);
  std::array<int, 3> fault{};
  download(*trace_, real_, 0, {trace.data(), Type::float64, rows * kStatistics});
  download(*progress_on_device_, Type::integer, 0, {progress_.data(), Type::integer, 4 * runs});
  download(*fault_, Type::integer, 0, {fault.data(), Type::integer, 3});

  const int before = generation_;
  for (Index run = 0; run < runs; ++run) {
    for (int slot = 0; before + slot < progress_[run].generations; ++slot) {
      const auto row = trace.begin() + (slot * runs + run) * kStatistics;
      traces_[run].insert(traces_[run].end(), row, row + kStatistics);
    }
    generation_ = std::max(generation_, progress_[run].generations);
  }
  return fault;
}

void Evolution::advance(int most) {
  const auto start = std::chrono::steady_clock::now();
  const int slots = std::min(most, batch_);
  std::array<int, 3> fault{};
  try {
    for (int slot = 0; slot < slots; ++slot) {
      launch_breed(breeder_, generation_ + 1 + slot, breeder_.overlaps() ? slot - 1 : -1);
      if (!breeder_.overlaps() || slot == slots - 1) launch_stats(generation_ + 1 + slot, slot);
    }
    fault = collect(slots);
  } catch (...) {
    // After an interrupt R reads the best so far, so the host must know how far the device came.
    collect(slots);
    throw;
  }
  const auto running = [](const Progress& run) { return run.stopped == Progress::running; };
  if (fault[fault_number] == 0 || std::none_of(progress_.begin(), progress_.end(), running)) {
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    batch_ =
        static_cast<int>(std::clamp<double>(slots * kBatchSeconds / took.count(), 1, most_slots_));
    return;
  }
  // The parents are intact and the random numbers will be the same, so the generation can be
  // redone.
  fault_ = allocate_zeros(Type::integer, 3);
  batch_ = 1;
  breeder_.recover(fault[fault_number], fault[fault_detail]);
}

void Evolution::breed() {
  is_new_ = allocate_zeros(Type::logical, rules_.count());
  if (!without_fitness_) without_fitness_ = Breeder(rules_, nullptr, {}, {}, 0);
  launch_breed(*without_fitness_, generation_ + 1);
}

void Evolution::accept(const NodePtr& fitness) {
  if (fitness->length != rules_.count()) throw Error("shape", "the fitness has the wrong length.");
  const BufferPtr given = evaluate(convert(fitness, real_));
  Arguments arguments = populations(generation_ + 1);
  add_argument(arguments, given);
  if (!without_fitness_) throw Error("argument", "no generation has been bred.");
  without_fitness_->accept(arguments);
  try {
    launch_stats(generation_ + 1, 0);
    collect(1);
  } catch (...) {
    collect(1);
    throw;
  }
}

void Evolution::improve(int run, const NodePtr& genome, double fitness) {
  const Progress& state = progress_.at(run);
  const auto put = [](const NodePtr& values, const BufferPtr& buffer, Index first) {
    scatter(values, map("+", {positions(values->length), index_constant(first)}), buffer);
  };
  const NodePtr genes = convert(genome, real_);
  put(genes, genes_[state.generations % 2], Index{state.best_at} * rules_.genes);
  put(genes, best_genomes_, Index{run} * rules_.genes);
  put(constant(fitness, real_), fitness_[state.generations % 2], state.best_at);
  put(constant(fitness, real_), best_fitness_, run);
}

// The buffers change in place, so what leaves this file is a copy.
NodePtr Evolution::copy_rows(const BufferPtr& values, Type type, int width, Index first,
                             Index count) const {
  const BufferPtr copy = allocate(real_, count * width);
  const bool shifts = type == Type::integer && rules_.genome == "permutation";
  Arguments arguments;
  add_arguments(arguments, values, static_cast<int>(type == Type::integer), width, first, count,
                copy, Real{shifts ? rules_.bounds[0] : 0});
  launch(context().queue(), stats_program_.kernel("copy_rows"),
         grid_of(divide_up(count * width, context().group_size())), arguments);
  return stored(copy, real_, count * width);
}

NodePtr Evolution::rows_of(const BufferPtr& genes, Index first, Index count) const {
  return copy_rows(genes, gene_type(rules_), rules_.genes, first, count);
}

NodePtr Evolution::offspring(Index first, Index count) const {
  return rows_of(genes_[(generation_ + 1) % 2], first, count);
}

NodePtr Evolution::is_new() const { return whole(is_new_, Type::logical); }

NodePtr Evolution::population(int run) const {
  const Index size = rules_.run_size();
  return rows_of(genes_[progress_.at(run).generations % 2], run * size, size);
}

NodePtr Evolution::fitness(int run) const {
  const Index size = rules_.run_size();
  return copy_rows(fitness_[progress_.at(run).generations % 2], real_, 1, run * size, size);
}

NodePtr Evolution::best_genomes() const { return rows_of(best_genomes_, 0, rules_.runs); }

std::vector<double> Evolution::best_fitness() const {
  std::vector<double> values(rules_.runs);
  download(*best_fitness_, real_, 0, {values.data(), Type::float64, rules_.runs});
  return values;
}

}  // namespace gpufuse::evolve
