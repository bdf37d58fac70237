// Populations that stay on the device from one generation to the next.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "evolve/breeder.h"
#include "graph/node.h"

namespace gpufuse::evolve {

// As inst/kernels/evolve/state.cl has it.
struct Progress {
  enum Stopped : int { running, finished, all_missing };
  Stopped stopped;
  int generations;
  int stalled;
  int best_at;
};

class Evolution {
 public:
  // The maximum, mean, upper hinge, median, lower hinge and minimum of the fitness.
  static constexpr int kStatistics = 6;

  // The kernels that a search needs besides its breeder's.
  static std::vector<std::string> sources(const Rules& rules);

  // `suggestions` has one genome after another, and may be null.
  Evolution(Rules rules, Breeder breeder, const NodePtr& suggestions);

  // With a compiled fitness: up to `most` generations, as many as take a moment, with one wait.
  // Throws Declined at a generation that the device cannot evaluate alone. breed() can make that
  // one.
  void advance(int most);
  // For a fitness whose captured data have changed.
  void use(Breeder breeder) { breeder_ = std::move(breeder); }

  // Where R evaluates: breed(), evaluate those of offspring() that are is_new(), and
  // accept().
  void breed();
  NodePtr offspring(Index first, Index count) const;
  NodePtr is_new() const;
  void accept(const NodePtr& fitness);

  // Puts a fitter genome in place of a run's best individual.
  void improve(int run, const NodePtr& genome, double fitness);

  const Rules& rules() const { return rules_; }
  int generation() const { return generation_; }
  const std::vector<Progress>& progress() const { return progress_; }
  // kStatistics for each of a run's generations.
  const std::vector<double>& trace(int run) const { return traces_.at(run); }

  // Copies, with a row for each individual or run.
  NodePtr population(int run) const;
  NodePtr fitness(int run) const;
  NodePtr best_genomes() const;
  // Each run's best fitness.
  std::vector<double> best_fitness() const;

 private:
  Arguments populations(int generation) const;
  // A slot is a generation's place in its batch. With a `parents_slot`, the launch also finds the
  // statistics of the parents' generation.
  void launch_breed(Breeder& breeder, int generation, int parents_slot = -1);
  void launch_stats(int generation, int slot);
  // Waits for `slots` generations, and returns the words of the kernels' Fault.
  std::array<int, 3> collect(int slots);
  void add_history(Arguments& arguments, int slot) const;
  NodePtr copy_rows(const BufferPtr& values, Type type, int width, Index first, Index count) const;
  NodePtr rows_of(const BufferPtr& genes, Index first, Index count) const;

  Rules rules_;
  Breeder breeder_;
  std::optional<Breeder> without_fitness_;  // for breed() and accept()
  const Context* home_;
  Type real_;
  Program& stats_program_;
  int suggested_ = 0;
  int sample_size_;
  int parts_;
  int most_slots_;
  int batch_;

  // Generation g is in buffer g % 2.
  std::array<BufferPtr, 2> genes_;
  std::array<BufferPtr, 2> fitness_;
  BufferPtr bounds_, is_new_, fault_, progress_on_device_;
  BufferPtr partial_stats_, stats_, best_fitness_, best_genomes_, trace_, samples_;

  int generation_ = 0;
  std::vector<Progress> progress_;
  std::vector<std::vector<double>> traces_;
};

}  // namespace gpufuse::evolve
