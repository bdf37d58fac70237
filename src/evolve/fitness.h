// A search's fitness, translated for the device.
#pragma once

#include "evolve/rules.h"
#include "evolve/workspace.h"
#include "translate/compiled.h"

namespace gpufuse::evolve {

// The genomes that a generation needs evaluated.
struct Candidates {
  Array genomes;  // reals, with a row for each
  Array is_new;   // whether each row's fitness is wanted; empty if all are
  // Row i has the random numbers of call `first_call` + i under the search's key plus `round`.
  Index round;
  Index first_call;
  // The fitness that the rows which are not new already have; or empty.
  Array inherited{};
};

class Fitness {
 public:
  // Throws Declined if the function does not translate, or gives other than Rules::width() numbers.
  Fitness(const Rules& rules, const translate::ObjectPtr& function,
          const std::vector<translate::Extra>& extras, int most_steps);

  // The values of one candidate after another. Waits, and throws Declined if one needs R.
  Array evaluate(const Candidates& candidates);
  // See Translation::recover().
  bool recover(int fault, int detail);

  translate::Translation& translation() { return translation_; }
  int most_steps() const { return most_steps_; }
  // About the steps that one evaluation takes, where that is known.
  Index work() const { return translation_.shared_work(); }

 private:
  void check();

  translate::Input input_;
  translate::Translation translation_;
  int width_;
  bool has_twin_;
  std::uint64_t key_;
  int runs_, all_runs_;
  int most_steps_;
};

}  // namespace gpufuse::evolve
