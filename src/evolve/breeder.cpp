#include "evolve/breeder.h"

#include <algorithm>

#include "graph/operation.h"
#include "translate/launch.h"

namespace gpufuse::evolve {
namespace {

// A genome this short is built in registers, and written once.
constexpr int kMostPrivateGenes = 64;
// With more local memory than this, too few work-groups share a compute unit.
constexpr std::size_t kMostStagedBytes = 24 * std::size_t{1024};

// Two parents of this many genes are copied to registers, unless the fitness takes more than this
// many steps, and so needs the registers itself.
constexpr int kMostPrivateParentGenes = 16;
constexpr Index kMostPrivateParentWork = 2000;
constexpr int kLargeSearch = 8 * kStatsPart;

// The speed of a large search is limited by memory traffic, and that of a small one by latency.
bool is_large(const Rules& rules) { return rules.whole_count() > kLargeSearch; }

// Finding one generation's statistics while breeding the next halves the launches. Roulette
// selection and migration rule that out, because they read those statistics.
bool can_overlap(const Rules& rules) {
  return !context().is_cpu() && rules.islands == 1 && rules.selection != "roulette" &&
         rules.island_size <= kStatsPart;
}

// All teams of a generation are in one launch, so there may be too many to give each its scratch.
bool suits_team(const translate::Translation& translation, const Rules& rules) {
  return !translation.compiled().sharing.team_needs_scratch &&
         translate::team_is_faster(translation, rules.whole_count(), false);
}

std::string operator_source(const Rules& rules, bool team, int group_size, Index work) {
  const bool private_child = !team && rules.genes <= kMostPrivateGenes;
  const bool staged = private_child && is_large(rules) && !context().is_cpu() &&
                      size_of(gene_type(rules)) * group_size * (rules.genes | 1) <=
                          std::min(kMostStagedBytes, context().info().local_memory / 2);
  const bool private_parents = staged && rules.genome == "real" &&
                               rules.genes <= kMostPrivateParentGenes &&
                               work <= kMostPrivateParentWork;
  return text("typedef ", about(gene_type(rules)).c_name, " Gene;\n") +
         define("GF_GENES", rules.genes) + define("GF_PRIVATE_CHILD", private_child) +
         define("GF_CHILD", staged          ? "GF_LOCAL"
                            : private_child ? ""
                                            : "GF_GLOBAL") +
         define("GF_TEAM", team) + define("GF_SAMPLE", kSampleSize) +
         define("GF_DIFFERENTIAL", rules.differential) +
         define("GF_CROWDING", rules.differential || rules.selection == "crowding") +
         define("GF_SELECT", "select_" + rules.selection) +
         define("GF_CROSS", "cross_" + rules.crossover) +
         define("GF_MUTATE", "mutate_" + rules.mutation) + define("GF_LOCAL_SIZE", group_size) +
         define("GF_STAGED", staged) + define("GF_PRIVATE_PARENTS", private_parents) +
         define("GF_PARENT", private_parents ? "" : "GF_GLOBAL") +
         include(text("evolve/", rules.genome, ".cl")) +
         (staged ? include("evolve/staging.cl") : "");
}

std::string fitness_source(const translate::Translation& translation) {
  const std::string result =
      conversion_code("given", translation.compiled().result_type, Type::float64);
  return define("GF_OWN_PARAMS",
                ", const GF_CHILD Gene* child, const GF_GLOBAL real* bounds, real* fitness") +
         define("GF_INPUT0(i)", "GF_VALUE_OF(child[i])") +
         define(
             "GF_OUTPUT(i, value)",
             text("do { const GF_RESULT given = (value); *fitness = ", result, "; } while (0)")) +
         translation.compiled().source;
}

}  // namespace

Type gene_type(const Rules& rules) {
  return rules.genome == "real" ? context().real_type() : Type::integer;
}

Breeder::Breeder(const Rules& rules, const translate::ObjectPtr& fitness,
                 const std::vector<translate::Extra>& extras, const translate::Labels& names,
                 int most_steps)
    : rules_(rules), count_(rules.count()), runs_(rules.runs), most_steps_(most_steps) {
  if (fitness) {
    translation_.emplace(fitness,
                         std::vector<translate::Input>{{"", Type::float64, rules.genes, {}, names}},
                         extras);
    team_ = suits_team(*translation_, rules);
    overlaps_ = !team_ && can_overlap(rules);
  }
  build_program();
}

void Breeder::build_program() {
  if (translation_) {
    if (!translation_->compiled().result_length.invariant) translation_->budget().width = 1;
    if (translation_->budget().width != 1 || translation_->compiled().is_packed) {
      throw Declined("its result is not a single number");
    }
    translation_->check_draws(rules_.draws);
  }
  // Small work-groups spread a few thousand individuals, with their scattered reads, over all the
  // compute units. One that finishes a generation needs more work-items.
  const bool small = !overlaps_ && !is_large(rules_);
  group_size_ = std::min(context().group_size(), team_ ? INT_MAX : small ? 64 : 128);
  program_ =
      &program(operator_source(rules_, team_, group_size_, work()) +
               define("GF_OVERLAPS", overlaps_) + define("GF_COMPILED", translation_.has_value()) +
               (translation_ ? fitness_source(*translation_) : define("GF_USER_PARAMS", "")) +
               include("evolve/breed.cl"));
}

void Breeder::breed(Arguments arguments) {
  Context& current = context();
  const translate::Budget budget = translation_ ? translation_->budget() : translate::Budget();
  if (callers_ == 0) {
    callers_ = Index{count_} * (team_ ? current.group_size() : 1);
    if (!team_) scratch_ = translate::allocate_scratch(budget, callers_);
  }
  arguments.add(callers_);
  add_argument(arguments, scratch_);
  arguments.add(current.warnings().memory());
  arguments.add(budget.capacity);
  arguments.add(std::min(budget.steps, most_steps_));
  if (translation_) translation_->add_arguments(arguments);
  current.warnings().expect_first_word();
  Grid grid = grid_of(divide_up(callers_, group_size_) + (overlaps_ ? runs_ : 0), group_size_);
  if (translation_ && (!overlaps_ || count_ > kLargeSearch))
    grid.work = count_ * translate::most_work_per_call(*translation_);
  launch(current.queue(), program_->kernel("breed"), grid, arguments);
}

void Breeder::accept(const Arguments& arguments) {
  launch(context().queue(), program_->kernel("accept"),
         grid_of(divide_up(count_, context().group_size())), arguments);
}

void Breeder::recover(int fault, int detail) {
  if (translation_ && translation_->recover(fault, detail, most_steps_)) {
    team_ = team_ && suits_team(*translation_, rules_);
    build_program();
  }
  scratch_.reset();
  callers_ = 0;
}

}  // namespace gpufuse::evolve
