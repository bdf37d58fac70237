#include "translate/each.h"

#include <algorithm>

#include "codegen/pacing.h"
#include "memory/host.h"
#include "schedule/evaluate.h"

namespace gpufuse::translate {
namespace {

constexpr std::size_t kMaxInputs = 12;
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
  int calls_after_fault;  // INT_MAX less the first call that gave up; or 0
  int fault;
  int detail;
  int type;
};

class Runner {
 public:
  Runner(Translation& translation, const std::vector<InputArray>& arrays, bool team)
      : translation_(translation), arrays_(arrays), team_(team) {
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

  // Makes the calls from `first` up to `end`, and waits.
  Status run(Index first, Index end, const BufferPtr& out, int most_steps) {
    const BufferPtr status = allocate_zeros(Type::integer, sizeof(Status) / sizeof(int));
    const Index at_once = resident_items() / (context().is_cpu() ? kGroupsPerUnit : 1);
    const double work = static_cast<double>(end - first) * most_work_per_call(translation_);
    in_timed_pieces(end - first, at_once / (team_ ? context().group_size() : 1), work,
                    [&](Index done, Index count) {
                      queue_calls(first + done, first + done + count, out, status, most_steps);
                    });
    Status result{};
    download(*status, Type::integer, 0, {&result, Type::integer, sizeof(Status) / sizeof(int)});
    return result;
  }

 private:
  void queue_calls(Index first, Index end, const BufferPtr& out, const BufferPtr& status,
                   int most_steps) {
    Context& current = context();
    const Budget& budget = translation_.budget();
    const Index group = current.group_size();
    Index callers = (end - first) * (team_ ? group : 1);
    const BufferPtr scratch = allocate_scratch(budget, callers);

    Arguments arguments;
    for (const Index number : {first, end, callers}) arguments.add(number);
    for (const BufferPtr& buffer : {out, scratch, status}) add_argument(arguments, buffer);
    arguments.add(current.warnings().memory());
    for (const int number : {budget.capacity, std::min(budget.steps, most_steps), budget.width}) {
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

  Translation& translation_;
  const std::vector<InputArray>& arrays_;
  bool team_;
  Kernel* kernel_;
};

}  // namespace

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

Results call_each(const ObjectPtr& function, const std::vector<InputArray>& arrays, Index count,
                  const std::vector<Extra>& extras, int most_steps) {
  if (count >= INT_MAX) throw Declined("a compiled function makes fewer than 2^31 calls");
  if (arrays.size() > kMaxInputs)
    throw Declined(text("a compiled function takes at most ", kMaxInputs, " vectors"));
  std::vector<Input> inputs;
  inputs.reserve(arrays.size());
  for (const InputArray& each : arrays) inputs.push_back(each.input);
  Translation translation(function, inputs, extras);
  const Compiled& compiled = translation.compiled();
  const Budget& budget = compiled.budget;
  const bool by_column =
      arrays[0].element_step == 1 && arrays[0].input.length >= 4 * context().group_size();
  Runner runner(translation, arrays, team_is_faster(translation, count, by_column));

  const Type type = compiled.result_type;
  BufferPtr out = allocate(type, count * budget.width);
  int widest = 0;
  for (Index first = 0; first < count;) {
    Status status = runner.run(first, count, out, most_steps);
    widest = std::max(widest, status.type);
    if (status.calls_after_fault == 0) break;
    // All earlier calls are complete. This one is repeated alone, with a larger budget each time.
    first = INT_MAX - status.calls_after_fault;
    while ((status = runner.run(first, first + 1, out, most_steps)).calls_after_fault != 0) {
      host::check_interrupt();
      const int width = budget.width;
      try {
        translation.recover(status.fault, status.detail, most_steps, first == 0);
      } catch (GaveUp& gave_up) {
        gave_up.item = first;
        throw;
      }
      if (budget.width != width) out = allocate(type, count * budget.width);
    }
  }
  if (budget.width == 0) throw Declined("the function's result is empty");
  if (budget.width > 1 && compiled.result_names.unknown) {
    throw Declined("the names of the function's result are not known before it runs");
  }
  NodePtr values = stored(out, type, count * budget.width);
  if (compiled.result_type_varies) values = convert(values, static_cast<Type>(widest));
  return {values, budget.width, compiled.result_names};
}

}  // namespace gpufuse::translate
