#include "translate/each.h"

#include <algorithm>

#include "memory/host.h"

namespace gpufuse::translate {
namespace {

constexpr std::size_t kMaxInputs = 12;
constexpr int kFirstListed = 1024;

}  // namespace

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
  const bool by_column = !arrays.empty() && arrays[0].element_step == 1 &&
                         arrays[0].input.length >= 4 * context().group_size();
  Runner runner(translation, arrays, team_is_faster(translation, count, by_column), {});

  const Type type = compiled.result_type;
  BufferPtr out = allocate(type, count * budget.width);
  int widest = 0;
  for (Index first = 0; first < count;) {
    Outcome outcome = runner.run(first, count, out, most_steps, kFirstListed);
    widest = std::max(widest, outcome.type);
    if (outcome.failures == 0) break;
    if (outcome.failures > kFirstListed) {
      outcome = runner.run(first, count, out, most_steps, outcome.failures);
    }
    // All earlier calls are complete. This one is repeated alone, with a larger budget each time.
    first = outcome.listed[0].item;
    while ((outcome = runner.run(first, first + 1, out, most_steps, 1)).failures != 0) {
      host::check_interrupt();
      const int width = budget.width;
      try {
        const Failure& failure = outcome.listed[0];
        if (translation.recover(failure.fault, failure.detail, most_steps, first == 0)) {
          return call_each(function, arrays, count, extras, most_steps);
        }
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
