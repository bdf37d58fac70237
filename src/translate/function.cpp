// Translating a whole function: its inputs, its body and its result.
#include "codegen/program.h"
#include "translate/arrays.h"
#include "translate/compiled.h"
#include "translate/result.h"
#include "translate/translator.h"

namespace gpufuse::translate {
namespace {

Value input_value(Code& code, Captures& captures, const Input& input, std::size_t position) {
  const Type type = is_floating(input.type) ? Type::float64 : input.type;
  Value value = lazy(code, type, captures.extent(input.length), {}, 1, [=, &code](const Text& i) {
    return code.let(type, text("GF_INPUT", position, "(", i, ")"));
  });
  value.layout.names = input.names;
  if (input.dim.size() < 2) return value;
  std::vector<Side> sides;
  for (const Index n : input.dim) sides.push_back({captures.extent(n), {}});
  return with_sides(value, sides);
}

void translate_once(Compiled& out, Hints& hints, const std::vector<Input>& inputs,
                    const std::vector<Extra>& extras, Packing packing) {
  Code code(hints);
  Translator translator(code, out.captures);
  const Value function = out.captures.value(code, 0);
  if (function.kind != Value::Kind::function) code.refuse("it is not a function");
  ArgumentList arguments;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    arguments.push_back(
        {inputs[i].name, Promise::of(input_value(code, out.captures, inputs[i], i))});
  }
  for (std::size_t i = 0; i < extras.size(); ++i) {
    arguments.push_back({extras[i].name, Promise::of_captured(static_cast<int>(i) + 1)});
  }
  Value result;
  try {
    result = translator.call(function.function, arguments, translator.top_frame());
  } catch (const Unreachable&) {
    result = number(na_real());
  }
  // This is checked while running, because a function that ends in an endless loop also gives NULL
  // here, and should get the error about its loop.
  if (result.kind == Value::Kind::null && packing != Packing::always) {
    code.require("0", "the result is NULL");
    result = number(na_real());
  }
  out.draws = code.draws > 0;
  if (out.draws) {
    code.require("(call->block - first_block) >> 32 == 0", "one call may draw 2^33 random values");
  }
  write_result(translator, result, packing, out);

  out.uses_scratch = code.uses_scratch;
  out.has_long_loops = code.has_long_loops;
  out.faults = std::move(code.faults);
  out.sharing = std::move(code.sharing);
  const Text header =
      define("GF_RESULT", about(out.result_type).c_name) +
      define("GF_USER_PARAMS", out.captures.parameters(true)) +
      define("GF_USER_ARGS", out.captures.parameters(false)) +
      "GF_FN void gf_user(Call* call GF_TEAM_PARAMS GF_OWN_PARAMS GF_USER_PARAMS) {\n"
      "  int flags = 0, fault = 0, steps = call->steps;\n" +
      (out.draws ? "  const u64 first_block = call->block;\n" : "");
  out.source = code.source(
      header, "done:\n  call->flags = flags, call->fault = fault, call->steps = steps;\n}\n\n");
}

}  // namespace

void translate_function(Compiled& out, const std::vector<Input>& inputs,
                        const std::vector<Extra>& extras, Packing packing) {
  out.hints.statements = out.hints.work = 0;
  while (out.source.empty()) {
    try {
      translate_once(out, out.hints, inputs, extras, packing);
    } catch (const Restart&) {
      continue;
    } catch (const Declined& refusal) {
      if (!is_too_large(refusal) || out.hints.refusal_of_loop.empty()) throw;
      throw Declined(out.hints.refusal_of_loop);
    }
  }
}

}  // namespace gpufuse::translate
