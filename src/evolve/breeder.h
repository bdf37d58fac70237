// The kernel that makes a generation, with the fitness compiled into it where there is one.
#pragma once

#include <optional>

#include "codegen/program.h"
#include "evolve/rules.h"
#include "translate/compiled.h"

namespace gpufuse::evolve {

Type gene_type(const Rules& rules);

class Breeder {
 public:
  // Throws Declined if the fitness does not translate. Without one, accept() takes the values.
  Breeder(const Rules& rules, const translate::ObjectPtr& fitness,
          const std::vector<translate::Extra>& extras, const translate::Labels& names,
          int most_steps);

  // `arguments` holds the kernel's GF_POPULATION_PARAMS, GF_RULE_PARAMS, fault and
  // GF_HISTORY_PARAMS.
  void breed(Arguments arguments);
  // `arguments` holds GF_POPULATION_PARAMS and the fitness.
  void accept(const Arguments& arguments);
  // See Translation::recover().
  void recover(int fault, int detail);

  // Whether breed() can finish the parents' generation too.
  bool overlaps() const { return overlaps_; }
  // About the steps that one evaluation takes, where that is known.
  Index work() const { return translation_ ? translation_->shared_work() : 0; }

 private:
  void build_program();

  Rules rules_;
  std::optional<translate::Translation> translation_;
  int count_;
  int runs_;
  int most_steps_;
  bool team_ = false;
  bool overlaps_ = false;
  int group_size_;
  Program* program_;
  Index callers_ = 0;
  BufferPtr scratch_;
};

}  // namespace gpufuse::evolve
