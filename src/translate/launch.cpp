#include "translate/launch.h"

#include <algorithm>

#include "codegen/pacing.h"
#include "memory/host.h"
#include "schedule/evaluate.h"

namespace gpufuse::translate {
namespace {

constexpr std::size_t kMaxScratchBytes = std::size_t{1} << 31;
// Work-groups that keep one compute unit busy.
constexpr int kGroupsPerUnit = 8;
constexpr double kWorkPerStep = 50;

bool teams_forced = false;

Index resident_items() {
  return Index{context().group_size()} * kGroupsPerUnit * context().info().compute_units;
}

// As inst/kernels/translate/each.cl writes it.
struct Status {
  int faults;
  int calls_after_stop;
  int type;
};

}  // namespace

Runner::Runner(Translation& translation, const std::vector<InputArray>& arrays, bool team,
               Stream stream)
    : translation_(translation), arrays_(arrays), team_(team), stream_(stream) {
  Text own_params;
  Text own_args;
  Text source = define("GF_TEAM", static_cast<int>(team));
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    const Text in = text("in", k);
    append(own_params, ", const GF_GLOBAL ", about(arrays[k].values->type).c_name, "* restrict ",
           in, ", i64 ", in, "_item, i64 ", in, "_step");
    append(own_args, ", ", in, ", ", in, "_item, ", in, "_step");
    append(source, "#define GF_INPUT", k, "(i) ", in, "[item * ", in, "_item + (i) * ", in,
           "_step]\n");
    evaluate(arrays[k].values);
  }
  source +=
      define("GF_INPUT_PARAMS", own_params) + define("GF_INPUT_ARGS", own_args) +
      define("GF_STOPS_EARLY", static_cast<int>(translation.compiled().has_long_loops && !team)) +
      define("GF_TYPE_VARIES", static_cast<int>(translation.compiled().result_type_varies)) +
      "#define GF_OWN_PARAMS , i64 item, GF_GLOBAL GF_RESULT* restrict out GF_INPUT_PARAMS\n"
      "#define GF_OUTPUT(i, value) out[item * call->width + (i)] = (value)\n";
  kernel_ = &program(source + translation.compiled().source + include("translate/each.cl"))
                 .kernel(team ? "each_in_teams" : "each");
}

Outcome Runner::run(Index first, Index end, const BufferPtr& out, int most_steps, int most_listed) {
  constexpr Index kStatusWords = sizeof(Status) / sizeof(int);
  constexpr Index kFailureWords = sizeof(Failure) / sizeof(int);
  most_listed = static_cast<int>(std::min<Index>(most_listed, end - first));
  const BufferPtr status =
      allocate_zeros(Type::integer, kStatusWords + kFailureWords * most_listed);
  const Index at_once = resident_items() / (context().is_cpu() ? kGroupsPerUnit : 1);
  const double work = static_cast<double>(end - first) * most_work_per_call(translation_);
  in_timed_pieces(end - first, at_once / (team_ ? context().group_size() : 1), work,
                  [&](Index done, Index count) {
                    queue_calls(first + done, first + done + count, out, status, most_steps,
                                most_listed);
                  });
  Status read{};
  download(*status, Type::integer, 0, {&read, Type::integer, kStatusWords});
  Outcome outcome{read.faults, std::vector<Failure>(std::min(read.faults, most_listed)), read.type};
  if (outcome.listed.empty()) return outcome;
  download(*status, Type::integer, kStatusWords,
           {outcome.listed.data(), Type::integer,
            kFailureWords * static_cast<Index>(outcome.listed.size())});
  std::sort(outcome.listed.begin(), outcome.listed.end(),
            [](const Failure& a, const Failure& b) { return a.item < b.item; });
  return outcome;
}

void Runner::queue_calls(Index first, Index end, const BufferPtr& out, const BufferPtr& status,
                         int most_steps, int most_listed) {
  Context& current = context();
  const Budget& budget = translation_.budget();
  const Index group = current.group_size();
  Index callers = (end - first) * (team_ ? group : 1);
  const BufferPtr scratch = allocate_scratch(budget, callers);

  Arguments arguments;
  for (const Index number : {first, end, callers, stream_.first_call}) arguments.add(number);
  arguments.add(stream_.key.value_or(0));
  for (const BufferPtr& buffer : {out, scratch, status}) add_argument(arguments, buffer);
  arguments.add(current.warnings().memory());
  for (const int number :
       {most_listed, budget.capacity, std::min(budget.steps, most_steps), budget.width}) {
    arguments.add(number);
  }
  for (const InputArray& input : arrays_) {
    add_argument(arguments, input.values->buffer);
    arguments.add(input.item_step);
    arguments.add(input.element_step);
  }
  translation_.add_arguments(arguments);
  current.warnings().expect_first_word();
  launch(current.queue(), *kernel_, grid_of(divide_up(callers, group)), arguments);
}

BufferPtr allocate_scratch(const Budget& budget, Index& callers) {
  if (budget.capacity == 0) return nullptr;
  const DeviceInfo& info = context().info();
  const std::size_t room =
      std::min({kMaxScratchBytes, info.memory / 16, info.max_allocation, host::memory_limit() / 4});
  const Index fit = std::max<Index>(room / (sizeof(Index) * budget.capacity), 1);
  callers = std::min({callers, fit, resident_items()});
  return allocate(Type::index, callers * budget.capacity);
}

double most_work_per_call(Translation& translation) {
  const bool unbounded =
      translation.compiled().has_long_loops || translation.compiled().uses_scratch;
  const Index steps = translation.shared_work() + (unbounded ? translation.budget().steps : 0);
  return static_cast<double>(translation.compiled().source.size()) +
         kWorkPerStep * static_cast<double>(steps);
}

// A work-item for each call leaves a GPU idle when the calls are few, and reads memory in a poor
// order when each has a long column of its own.
bool team_is_faster(const Translation& translation, Index count, bool by_column) {
  const Index work = translation.shared_work();
  if (teams_forced) return !translation.compiled().uses_scratch;
  if (context().is_cpu() || work < context().group_size()) return false;
  return by_column || count < std::min(resident_items() / 8, 4 * work);
}

void force_teams(bool always) { teams_forced = always; }

}  // namespace gpufuse::translate
