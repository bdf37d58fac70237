#include "translate/compiled.h"

#include <algorithm>
#include <list>

#include "codegen/program.h"
#include "translate/translator.h"

namespace gpufuse::translate {

struct Compiled {
  Compiled(const std::vector<ObjectPtr>& roots, Reached reached)
      : captures(roots, std::move(reached)) {}

  Text key;
  Captures captures;
  Text source;
  Type result_type = Type::float64;
  bool result_type_varies = false;
  Extent result_length;
  Labels result_names;
  std::vector<Fault> faults;
  std::vector<Extent> shared_loops;
  bool uses_scratch = false;
  bool has_long_loops = false;

  Budget budget;
  std::vector<Index> budget_lengths;  // of the data that the budget was found for
};

namespace {

constexpr std::size_t kMaxCached = 64;
constexpr int kFirstCapacity = 256;
// A few milliseconds of one GPU thread, so that an endless loop holds the device only briefly.
constexpr int kFirstSteps = 1 << 18;

Text key_of(const Object& function, const std::vector<Input>& inputs,
            const std::vector<Extra>& extras, Reached& reached) {
  Text key = text(function.name, reinterpret_cast<std::uintptr_t>(function.syntax.get()));
  for (const Input& input : inputs) {
    append(key, '\0', input.name, '\0', about(input.type).name, reached.extent(input.length).code);
    for (const Index n : input.dim) append(key, "x", reached.extent(n).code);
    if (input.names.unknown) key += '?';
    if (!input.names.known) continue;
    for (const Text& name : *input.names.known) append(key, '\1', name);
  }
  for (const Extra& extra : extras) append(key, '\2', extra.name);
  return key;
}

Value input_value(Code& code, Captures& captures, const Input& input, std::size_t position) {
  if (input.dim.size() > 2) code.refuse("arrays may have at most two dimensions");
  const Type type = is_floating(input.type) ? Type::float64 : input.type;
  Value value = lazy(code, type, captures.extent(input.length), {}, 1, [=, &code](const Text& i) {
    return code.let(type, text("GF_INPUT", position, "(", i, ")"));
  });
  if (input.dim.size() == 2) {
    value = as_matrix(value, captures.extent(input.dim[0]), captures.extent(input.dim[1]));
  } else {
    value.layout.names = input.names;
  }
  return value;
}

void write_result(Code& code, const Value& result) {
  if (!result.runtime_type.empty()) code.line("call->type = ", result.runtime_type, ";");
  if (!result.length.invariant) {
    code.line("call->detail = ", result.length.code, ";");
    code.require(result.length.code + " == call->width", "the results differ in length",
                 Fault::Kind::width);
  }
  if (!result.length.invariant || result.length.most <= kShort) {
    return code.loop(result.length, [&](const Text& i) {
      code.line("if (GF_LANE == 0) GF_OUTPUT(", i, ", ", result.at(i), ");");
    });
  }
  // No barrier follows, so the work-items of a team may give up apart.
  code.shared_loop(result.length,
                   [&](const Text& i) { code.line("GF_OUTPUT(", i, ", ", result.at(i), ");"); });
}

void translate_once(Compiled& out, Hints& hints, const std::vector<Input>& inputs,
                    const std::vector<Extra>& extras) {
  Code code(hints);
  Translator translator(code, out.captures);
  const Value function = out.captures.value(code, 0);
  if (function.kind != Value::Kind::function) code.refuse("it is not a function");
  ArgumentList arguments;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    arguments.push_back(
        {inputs[i].name, Translator::ready(input_value(code, out.captures, inputs[i], i))});
  }
  for (std::size_t i = 0; i < extras.size(); ++i) {
    auto promise = std::make_shared<Promise>();
    promise->object = static_cast<int>(i) + 1;
    arguments.push_back({extras[i].name, promise});
  }
  Value result;
  try {
    result = translator.call(function.function, arguments, translator.top_frame());
  } catch (const Unreachable&) {
    result = number(na_real());
  }
  // An endless loop has no result, and is still worth its own error.
  if (result.kind == Value::Kind::null) {
    code.require("0", "the result is NULL");
    result = number(na_real());
  }
  if (result.kind != Value::Kind::numbers) code.refuse("its result is not numbers");
  write_result(code, result);

  out.result_type = result.type;
  out.result_type_varies = !result.runtime_type.empty();
  out.result_length = result.length;
  out.result_names = result.layout.names;
  out.uses_scratch = code.uses_scratch;
  out.has_long_loops = code.has_long_loops;
  out.faults = std::move(code.faults);
  out.shared_loops = std::move(code.shared_loops);
  const Text header =
      define("GF_RESULT", about(result.type).c_name) +
      define("GF_USER_PARAMS", out.captures.parameters(true)) +
      define("GF_USER_ARGS", out.captures.parameters(false)) +
      "GF_FN void gf_user(Call* call GF_TEAM_PARAMS GF_OWN_PARAMS GF_USER_PARAMS) {\n"
      "  int flags = 0, fault = 0, steps = call->steps;\n";
  out.source = code.source(header, "done:\n  call->flags = flags;\n  call->fault = fault;\n}\n\n");
}

std::shared_ptr<Compiled> find_or_translate(const ObjectPtr& function,
                                            const std::vector<Input>& inputs,
                                            const std::vector<Extra>& extras, Reached& reached) {
  // Most recent first. Never destroyed, because it holds device buffers and R objects.
  static auto& cache = *new std::list<std::shared_ptr<Compiled>>;
  std::vector<ObjectPtr> roots = {function};
  for (const Extra& extra : extras) roots.push_back(extra.value);
  Reached start;
  const Text key = key_of(*function, inputs, extras, start);
  // A replay may run R code that comes back here, so it goes over a copy.
  std::vector<std::shared_ptr<Compiled>> candidates;
  std::copy_if(cache.begin(), cache.end(), std::back_inserter(candidates),
               [&](const auto& entry) { return entry->key == key; });
  for (const std::shared_ptr<Compiled>& entry : candidates) {
    reached = start;
    if (!entry->captures.replay(roots, reached)) continue;
    cache.remove(entry);
    cache.push_front(entry);
    return entry;
  }

  auto compiled = std::make_shared<Compiled>(roots, start);
  compiled->key = key;
  for (Hints hints; compiled->source.empty();) {
    try {
      translate_once(*compiled, hints, inputs, extras);
    } catch (const Restart&) {
      continue;
    }
  }
  reached = compiled->captures.finish();
  cache.push_front(compiled);
  if (cache.size() > kMaxCached) cache.pop_back();
  return compiled;
}

}  // namespace

Translation::Translation(const ObjectPtr& function, const std::vector<Input>& inputs,
                         const std::vector<Extra>& extras) {
  if (!context().info().fp64) decline_doubles();
  Reached reached;
  compiled_ = find_or_translate(function, inputs, extras, reached);
  arguments_ = compiled_->captures.arguments(reached);
  lengths_ = std::move(reached.lengths);
  Budget& current = compiled_->budget;
  if (current.steps == 0 || compiled_->budget_lengths != lengths_) {
    current = {uses_scratch() ? kFirstCapacity : 0, kFirstSteps, 1};
    if (!result_length_varies()) current.width = length_of(compiled_->result_length);
    compiled_->budget_lengths = lengths_;
  }
}

const std::string& Translation::source() const { return compiled_->source; }
Type Translation::result_type() const { return compiled_->result_type; }
bool Translation::result_type_varies() const { return compiled_->result_type_varies; }
const Labels& Translation::result_names() const { return compiled_->result_names; }
bool Translation::result_length_varies() const { return !compiled_->result_length.invariant; }
bool Translation::uses_scratch() const { return compiled_->uses_scratch; }
bool Translation::has_long_loops() const { return compiled_->has_long_loops; }
Budget& Translation::budget() { return compiled_->budget; }

void Translation::add_arguments(Arguments& arguments) const {
  for (const KernelArgument& argument : arguments_) {
    std::visit([&](const auto& value) { add_argument(arguments, value); }, argument);
  }
}

Index Translation::length_of(const Extent& extent) const {
  return extent.known >= 0 ? extent.known : lengths_[extent.parameter];
}

Index Translation::shared_work() const {
  if (uses_scratch() || compiled_->shared_loops.empty()) return 0;
  // A length that is computed is usually near that of the longest data.
  const Index longest = lengths_.empty() ? 0 : *std::max_element(lengths_.begin(), lengths_.end());
  Index work = 0;
  for (const Extent& loop : compiled_->shared_loops) {
    work = std::max(work, loop.invariant ? length_of(loop) : longest);
  }
  return work;
}

void Translation::recover(int fault, int detail, int most_steps, bool any_width) {
  const Fault& check = compiled_->faults.at(fault - 1);
  const Text where = check.construct != nullptr ? text(" in `", check.construct->show(), "`") : "";
  Budget& current = budget();
  if (check.kind == Fault::Kind::scratch) {
    if (detail > kMaxScratch) {
      throw GaveUp(
          text("one call needs over ", format_bytes(8.0 * kMaxScratch), " for its vectors", where));
    }
    current.capacity = std::min(std::max(2 * current.capacity, detail + detail / 4), kMaxScratch);
  } else if (check.kind == Fault::Kind::steps) {
    if (current.steps >= most_steps) {
      current.steps = kFirstSteps;
      throw Error("loop", text("the function was stopped after ", most_steps, " steps", where,
                               ".\nIf the loop does end, raise the option `gpufuse.max_steps`."));
    }
    current.steps = static_cast<int>(std::min<Index>(Index{4} * current.steps, most_steps));
  } else if (check.kind == Fault::Kind::width && any_width) {
    current.width = detail;
  } else {
    throw GaveUp(check.what + where);
  }
}

}  // namespace gpufuse::translate
