// NSGA-II, in one run. Its trace has the size of the first front and then the best value of each
// objective, and its population comes best first.
#pragma once

#include "evolve/search.h"

namespace gpufuse::evolve {

class Nsga2 final : public Search {
 public:
  static std::string source(const Rules& rules);
  explicit Nsga2(Rules rules);

  const Record& record() const override { return record_; }
  Population population(int run) const override;

 private:
  Candidates propose() override;
  void accept(const Array& values, int slot) override;
  void collect(int /*slots*/) override {}
  bool ends_batch(int /*slots*/) override { return !record_.any_is(Progress::running); }

  int next_generation() const { return record_.progress[0].generations + 1; }
  // The first of the pool to be evaluated. Under noise the parents are, too.
  int first_candidate() const;
  // GF_FRONT_PARAMS.
  Arguments fronts() const;
  // Ranks as many fronts as fill the population, and returns the size of the first.
  int sort_into_fronts();

  Kernels kernels_;
  Record record_;
  int size_;
  int expected_fronts_ = 2;
  // The current pool is the first of each pair.
  std::array<Array, 2> pools_, values_;
  Array objectives_, ranks_, dominators_, members_, front_starts_, front_sizes_, status_;
};

}  // namespace gpufuse::evolve
