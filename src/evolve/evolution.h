// The genetic algorithm and differential evolution.
#pragma once

#include "evolve/breeder.h"
#include "evolve/search.h"

namespace gpufuse::evolve {

class Evolution final : public SingleObjective {
 public:
  explicit Evolution(Rules rules);

  // Unless the fitness is noisy, the kernel that breeds evaluates too, and a batch needs one wait.
  void advance(int most) override;
  void use(Fitness fitness) override;
  Population population(int run) const override;
  // The genome also takes the place of the run's best individual.
  void improve(int run, const Array& genome, const Array& fitness) override;

  void set_pmutation(double chance) { rules_.pmutation = chance; }
  // Between ask() and tell(), puts genomes in place of all the children, none of which then keeps a
  // parent's fitness. They are as the kernels hold them.
  void replace_children(const Array& genomes);

 private:
  Candidates propose() override;
  void accept(const Array& values, int slot) override;

  int generation() const { return record().generations(); }
  // Whether the parent that a child must beat is evaluated afresh beside it.
  bool has_pairs() const { return rules_.noisy && rules_.crowding() && generation() + made_ > 0; }
  Arguments populations(int generation) const;
  // With a `parents_slot`, the launch also finds the statistics of the parents' generation.
  void launch_breed(Breeder& breeder, int generation, int parents_slot = -1, int generations = 1);
  void finish(int generation, int slot) const;
  void collect(int slots) override;
  void queue_batch(int slots);
  Population copy_of_run(int run, int generation) const;

  std::optional<Breeder> breeder_;
  std::optional<Breeder> without_fitness_;  // for ask() and tell()
  int batch_ = 1;
  int made_ = 0;  // generations that were accepted and not yet collected
  bool replaced_ = false;

  // Generation g is in array g % 2.
  std::array<Array, 2> genes_;
  std::array<Array, 2> scores_;
  Array is_new_;
  // A copy of generation `maxiter`, if one was queued behind it.
  std::optional<Population> final_;
};

// On the host, the crossover of each genome with its mate, or with no `mates` its mutation. All are
// as the kernels hold them. The result has a row for each.
Array varied(const Rules& rules, const Array& genomes, const Array& mates, double elapsed);

}  // namespace gpufuse::evolve
