// Evaluating expressions and inlining calls.
#include <algorithm>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// Constants and lists are translated without writing statements, so kMaxStatements alone would not
// bound the time that a translation takes.
constexpr Index kMaxWork = 5000000;

Index count_parts(const Value& value) {
  auto count = static_cast<Index>(value.strings.size());
  for (const Value& part : value.parts) count += 1 + count_parts(part);
  return count;
}

Value within_limits(Code& code, Value value) {
  const Index parts = count_parts(value);
  if (parts > kMaxParts) code.refuse(text("lists and text may have ", kMaxParts, " elements"));
  code.hints.work += 1 + 4 * parts + (value.known ? value.length.known / kShort : 0);
  if (code.hints.work > kMaxWork) {
    throw Declined(text("the function is too large to compile: the limit is ", kMaxWork,
                        " steps of translation"));
  }
  return value;
}

}  // namespace

Value Translator::evaluate(const Syntax& syntax, Frame& frame, bool wanted) {
  if (syntax.kind == Syntax::Kind::number) return number(syntax.number, syntax.type);
  const bool shown = !frame.function.from_library && !syntax.is_call_to("{") &&
                     (syntax.kind == Syntax::Kind::call || code.construct == nullptr);
  const ScopedValue construct(code.construct, shown ? &syntax : code.construct);
  if (shown && frame.function.name != nullptr) code.helpers[&syntax] = *frame.function.name;
  const ScopedValue at(code.syntax, &syntax);
  const ScopedValue place(code.frame_place, frame.place);
  const ScopedValue nesting(nesting_, nesting_ + 1);
  if (nesting_ > kMaxNesting || syntax.kind == Syntax::Kind::too_deep) {
    throw Declined(
        text("the function cannot be compiled: its calls nest over ", kMaxNesting, " deep"));
  }
  switch (syntax.kind) {
    case Syntax::Kind::symbol:
      return within_limits(code, read(frame, syntax.name));
    case Syntax::Kind::string:
      return string_value({syntax.name});
    case Syntax::Kind::null:
      return {};
    case Syntax::Kind::function:
      return function_value(
          {"", &syntax, &frame, frame.function.object, frame.function.from_library});
    case Syntax::Kind::call:
      break;
    default:
      code.refuse("it holds a value that is not a number");
  }
  const Syntax& head = syntax.parts[0];
  Function function;
  if (head.kind == Syntax::Kind::symbol) {
    function = find_function(frame, head.name);
    function.name = &head.name;
  } else {
    const Value value = evaluate(head, frame);
    if (value.kind != Value::Kind::function) code.refuse("it calls what is not a function");
    function = value.function;
  }
  const Form form = find_form(function.builtin);
  code.hints.work += static_cast<Index>(syntax.parts.size()) / 4;
  return within_limits(code, form != nullptr
                                 ? form(*this, syntax, frame, wanted)
                                 : call(function, arguments_of(syntax, frame), frame, wanted));
}

Frame& Translator::top_frame() {
  running_ = &frames_.emplace_back();
  running_->function.object = 0;
  return *running_;
}

Value Translator::call(const Function& function, const ArgumentList& arguments, Frame& caller,
                       bool wanted) {
  if (function.syntax != nullptr) return call_closure(function, arguments, caller, wanted);
  return call_builtin(*this, function.builtin, arguments, caller);
}

Value Translator::call_closure(const Function& function, const ArgumentList& arguments,
                               Frame& caller, bool wanted) {
  const std::vector<Syntax>& parts = function.syntax->parts;
  std::vector<Text> parameters;
  const bool has_formals = function.syntax->kind == Syntax::Kind::function;
  if (has_formals) {
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) parameters.push_back(parts[i].tag);
  } else {
    // A call to with(): its last argument is the body, and the list's elements are the parameters.
    for (const Argument& argument : arguments) parameters.push_back(argument.name);
  }
  Matched matched = match_arguments(code, parameters, arguments);
  for (const Argument& argument : arguments) {
    if (!argument.promise) continue;
    Promise& passed = *argument.promise;
    passed.is_kept = true;
    if (passed.value && reads_nonlocal(*passed.value)) passed.value = snapshot(code, *passed.value);
  }

  Frame& frame = frames_.emplace_back();
  frame.function = function;
  frame.caller = &caller;
  frame.place = code.hints.place(code.place("call"), function.syntax);
  frame.serial = frames_.size() - 1;
  frame.wanted = wanted;
  const ScopedValue running(running_, &frame);
  const ScopedValue place(code.frame_place, frame.place);
  const ScopedValue at(code.syntax, function.syntax);
  if (frame.serial > kMaxStatements) code.refuse("it makes too many calls to write out");

  std::optional<Region> region;
  std::optional<Code::Block> block;
  if (code.hints.holds(frame.place, Fact::returns_early)) {
    region.emplace(*this, frame, std::vector<const Syntax*>());
    block.emplace(code, "");
    frame.return_label = code.name("end");
    frame.result.emplace(code, code.place("result"));
  }
  // The function's own variables end with it, so for them this is no region.
  const ScopedValue regions(frame.regions, 0);
  frame.depth = depth();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i] == "...") {
      frame.dots = std::move(matched.dots);
      continue;
    }
    Variable& parameter = variable(frame, parameters[i]);
    parameter.promise = matched.by_parameter[i];
    parameter.is_missing = !parameter.promise;
    if (parameter.is_missing && has_formals) parameter.promise = promise(parts[i], frame);
    parameter.has_default = parameter.is_missing && parameter.promise;
    if (parameter.has_default) parameter.promise->is_default = true;
  }
  for (const Text& name : parameters) {
    if (!is_nonlocal(frame, name)) continue;
    const std::set<Text> none;
    const Speculation speculation{&frame, &none, frames_.size()};
    const ScopedValue guard(speculation_, &speculation);
    move_to_slot(frame, name);
  }
  if (!region) return run_body(frame);

  try {
    const Value last = run_body(frame);
    if (wanted) frame.result->store(last);
    frame.has_returned = true;
  } catch (const Unreachable&) {
    if (!frame.has_returned) throw;
  }
  block.reset();
  code.line(frame.return_label, ":;");
  return wanted ? frame.result->load() : Value();
}

Value Translator::run_body(Frame& frame) {
  if (std::count_if(stack_.begin(), stack_.end(), [&](const Syntax* running) {
        return running == frame.function.syntax && !frame.function.from_library;
      }) > kMaxRecursion) {
    code.refuse("the function calls itself");
  }
  std::vector<const Syntax*> stack = stack_;
  stack.push_back(frame.function.syntax);
  const ScopedValue calls(stack_, std::move(stack));
  try {
    return evaluate(frame.function.syntax->parts.back(), frame, frame.wanted);
  } catch (Returned& returned) {
    return std::move(returned.value);
  }
}

double Translator::constant(const Value& value, const char* what) {
  if (value.is_known_single()) return value.known->front();
  if (value.kind == Value::Kind::numbers && value.object >= 0) return captures.pin(value.object);
  code.refuse(text(what, " must be known before the function runs"));
}

}  // namespace gpufuse::translate
