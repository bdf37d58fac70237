// R's operators and ifelse(), and compiled forms' way into the operation table.
#include "translate/codes.h"

namespace gpufuse::translate {
namespace {

// `i + 1L` gives up where it would overflow, instead of giving NA. The counter is then never NA, so
// the device's compiler can drop the tests for NA from a loop.
std::optional<Value> incremented(Code& code, const Text& name, const std::vector<Value>& operands) {
  if (operands.size() != 2 || (name != "+" && name != "-")) return {};
  const Value& counter = operands[0];
  const Value& step = operands[1];
  if (!counter.never_na || counter.known || !step.never_na || !step.known) return {};
  if (std::abs(step.known->front()) > kShort) return {};
  const auto by = static_cast<int>(step.known->front()) * (name == "+" ? 1 : -1);
  const Text now = counter.at("0");
  code.require(by >= 0 ? text(now, " <= ", INT_MAX - by) : text(now, " >= ", -INT_MAX - by),
               "an integer overflows");
  Value result = single(Type::integer, code.let_int(text(now, " + ", literal(by, Type::integer))));
  result.layout = combined_layout(code, operands, result.length, Attributes::of_operator, true);
  result.never_na = true;
  return result;
}

Value operator_call(Call& call) {
  std::vector<Value> operands = call.dot_values();
  if (operands.size() == 2 && operands[0].strings.size() == 1 && operands[1].strings.size() == 1 &&
      (call.name == "==" || call.name == "!=")) {
    return truth((operands[0].strings == operands[1].strings) == (call.name == "=="));
  }
  if (find_operation(call.name, operands.size()) == nullptr) {
    call.code.refuse("it has the wrong number of arguments");
  }
  if (std::optional<Value> counter = incremented(call.code, call.name, operands)) return *counter;
  Value result = elementwise(call.code, call.name, operands);
  if (call.name == "-" && operands.size() == 1) {
    result.negated = std::make_shared<Value>(numbers(call.code, operands[0]));
  }
  return result;
}

// .operation("name", operands ..., flags = list(...)), for compiled forms.
Value row_call(Call& call) {
  std::vector<Text> literals;
  if (call.has("flags")) {
    for (const Value& flag : call.value("flags").parts) {
      literals.push_back(condition(call.code, flag));
    }
  }
  const Text name = call.value(".name").strings.at(0);
  const bool is_extreme = name == "pmin" || name == "pmax";
  return elementwise(call.code, name, call.dot_values(),
                     is_extreme ? Attributes::of_first : Attributes::of_longest, literals);
}

// With a single test only one branch is evaluated, as in ifelse(i > 1, x[i - 1], 0).
Value single_ifelse(Call& call, const Value& test, const Syntax& yes, const Syntax& no) {
  Code& code = call.code;
  bool is_text = false;
  const auto first_of = [&](const Syntax& branch) {
    Value taken = call.translator.evaluate(branch, call.caller);
    is_text = taken.is_text() && taken.is_single() && !test.maybe_matrix();
    if (is_text) return taken;
    taken = numbers(code, taken.is_factor() ? unclassed(taken) : taken);
    if (taken.is_single()) return without_attributes(taken);
    code.require(taken.length.code + " > 0", "a branch is empty");
    return rearranged(code, taken, Extent::of(1), [&](const Text& i) { return taken.at(i); });
  };
  const Text taken = only_element(code, test, Type::logical);
  Value result = literal_index(taken)
                     ? first_of(taken == "0" ? no : yes)
                     : choose(call.translator, call.caller, {&yes, &no},
                              {{text("if (", taken, " > 0)"), [&] { return first_of(yes); }},
                               {text("else if (", taken, " == 0)"), [&] { return first_of(no); }},
                               {"else",
                                [&] {
                                  const Value missing =
                                      number(na_real(), is_text ? Type::integer : Type::logical);
                                  return is_text ? with_levels(missing, {kTextClass}, {}) : missing;
                                }}},
                              true);
  if (result.is_text()) {
    result.layout.names = test.layout.names;
  } else {
    result.layout = test.layout;
  }
  return result;
}

Value ifelse_call(Call& call) {
  const Value test = call.numbers("test");
  const PromisePtr yes = call.promise("yes");
  const PromisePtr no = call.promise("no");
  const auto is_written_here = [&](const PromisePtr& branch) {
    return branch && branch->frame == &call.caller && !branch->is_kept;
  };
  if (test.is_single() && is_written_here(yes) && is_written_here(no)) {
    return single_ifelse(call, test, *yes->syntax, *no->syntax);
  }
  Code& code = call.code;
  const auto branch = [&](const PromisePtr& promise, const char* is_taken) {
    return call.translator.force_speculatively(promise, [&] {
      const Value logical = converted(code, test, Type::logical);
      Text any = code.counter();
      const Text i = code.variable("int");
      code.charge_elements(test.length);
      const Code::Block loop(code, for_header(i, test.length));
      code.line("if (", logical.at(i), is_taken, ") { ", any, " = 1; break; }");
      return any;
    });
  };
  std::vector<Value> branches = {branch(yes, " > 0"), branch(no, " == 0")};
  for (Value& value : branches) {
    if (value.is_factor()) value = unclassed(value);
  }
  const Value model =
      branches[0].is_text() || branches[1].is_text() ? with_common_levels(code, branches) : Value();
  if (model.is_text() && test.maybe_matrix()) code.refuse("it would make a matrix of text");
  return with_levels_of(
      elementwise(code, "ifelse", {test, branches[0], branches[1]}, Attributes::of_first), model);
}

const Builtins kBuiltins = {
    {".operation", ".name ... flags", row_call},
    {"ifelse", "test yes no", ifelse_call},
    {"+", "...", operator_call},
    {"-", "...", operator_call},
    {"*", "...", operator_call},
    {"/", "...", operator_call},
    {"^", "...", operator_call},
    {"%%", "...", operator_call},
    {"%/%", "...", operator_call},
    {"==", "...", operator_call},
    {"!=", "...", operator_call},
    {"<", "...", operator_call},
    {"<=", "...", operator_call},
    {">", "...", operator_call},
    {">=", "...", operator_call},
    {"!", "...", operator_call},
    {"&", "...", operator_call},
    {"|", "...", operator_call},
};

}  // namespace
}  // namespace gpufuse::translate
