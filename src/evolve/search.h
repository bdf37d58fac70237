// What all searches share. A generation is ask(), an evaluation of its candidates, and tell().
#pragma once

#include <optional>

#include "evolve/fitness.h"
#include "evolve/history.h"

namespace gpufuse::evolve {

// Reals, with a row for each individual or run.
struct Population {
  Array genomes;
  Array fitness;
};

class Search : public Resource {
 public:
  // With a compiled fitness: up to `most` generations, as many as take a moment. Throws Declined at
  // a generation that the device cannot evaluate alone, which ask() and tell() can then make.
  virtual void advance(int most);
  // Gives the search its compiled fitness, or one whose captured data have changed.
  virtual void use(Fitness fitness) { fitness_ = std::move(fitness); }

  // Gives the same candidates until tell() has been called.
  Candidates ask();
  // `values` are those of one candidate after another.
  void tell(const Array& values);

  virtual const Record& record() const = 0;
  // Whether a run has more generations to make.
  virtual bool goes_on(const Progress& run) const { return run.stopped == Progress::running; }
  // A copy of a run's last generation.
  virtual Population population(int run) const = 0;

  const Rules& rules() const { return rules_; }
  const Workspace& space() const { return space_; }

 protected:
  // Only a wait lets R see an interrupt and show progress.
  static constexpr double kBatchSeconds = 0.1;

  explicit Search(Rules rules);

  virtual Candidates propose() = 0;
  // A slot is a generation's place in its batch.
  virtual void accept(const Array& values, int slot) = 0;
  // Brings record() up to date after a batch.
  virtual void collect(int slots) = 0;
  // Whether the batch must end after `slots` generations. This may wait.
  virtual bool ends_batch(int slots) = 0;

  Array rows_of(const Array& values, int width, Index first, Index count, double shift = 0) const;

  Rules rules_;
  Workspace space_;
  Kernels statistics_;
  Array bounds_;

 private:
  std::optional<Fitness> fitness_;
  Index awaited_ = 0;  // the values that tell() needs
};

// A search that has a best genome.
class SingleObjective : public Search {
 public:
  const Record& record() const override { return history_.record(); }
  // Takes a fitter genome as a run's best.
  virtual void improve(int run, const Array& genome, const Array& fitness) {
    history_.improve(run, genome, fitness);
  }

 protected:
  explicit SingleObjective(Rules rules) : Search(std::move(rules)), history_(rules_, space_) {}

  void collect(int slots) override { history_.collect(slots); }
  bool ends_batch(int slots) override;

  History history_;
};

}  // namespace gpufuse::evolve
