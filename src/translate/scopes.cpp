// Code that is evaluated among other variables than its caller's, or later than its call.
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

// The named elements of a list. Each is looked at only if it is read.
ArgumentList variables_of(Code& code, const Value& given) {
  if (given.kind != Value::Kind::list || !given.layout.names.known)
    code.refuse("it needs a list with names");
  const Value data = opened(code, snapshot(code, given));
  ArgumentList variables;
  for (Index i = 0; i < data.length.known; ++i) {
    const Text name = data.layout.names.at(i);
    if (name != "..." && data.layout.names.find(name) == i)
      variables.push_back({name, Promise::of(data.parts[i])});
  }
  return variables;
}

Value with(Call& call) {
  const Syntax* syntax = call.code.syntax;
  const PromisePtr body = call.promise("expr");
  if (!body || syntax->parts.empty() || body->syntax != &syntax->parts.back()) {
    call.code.refuse("the expression must come last, written out");
  }
  Frame& frame = *body->frame;
  return call.translator.call(
      {"", syntax, &frame, frame.function.object, frame.function.from_library},
      variables_of(call.code, call.value("data")), call.caller);
}

// The argument as its writer gave it, where a form has passed it on by name.
PromisePtr as_written(PromisePtr promise) {
  while (promise && promise->syntax != nullptr && promise->frame->function.from_library &&
         promise->syntax->kind == Syntax::Kind::symbol) {
    const auto found = promise->frame->variables.find(promise->syntax->name);
    if (found == promise->frame->variables.end() || !found->second.promise) break;
    promise = found->second.promise;
  }
  return promise;
}

// .among(data, ...) is a list of its other arguments, each evaluated with the elements of `data` as
// variables.
Value among(Call& call) {
  const ArgumentList variables = variables_of(call.code, call.value(".data"));
  std::vector<Value> values;
  for (const Argument& argument : call.dots()) {
    const PromisePtr code = as_written(argument.promise);
    if (!code || code->syntax == nullptr) {
      values.push_back(call.translator.force(code));
      continue;
    }
    if (has_assignment(*code->syntax)) call.code.refuse("an argument assigns to a variable");
    Frame& frame = call.translator.frame_inside(*code->frame);
    for (const Argument& variable : variables)
      frame.variables[variable.name].promise = variable.promise;
    values.push_back(call.translator.evaluate(*code->syntax, frame));
  }
  return list_value(std::move(values), labels_if_any(call.dot_names()));
}

// Gives `inner` the present values of those of a form's variables that some code may read.
void hold_variables(Translator& translator, const Syntax& syntax, Frame& outer, Frame& inner) {
  for (const Syntax& part : syntax.parts) hold_variables(translator, part, outer, inner);
  const Text& name = syntax.name;
  if (syntax.kind != Syntax::Kind::symbol || inner.variables.count(name) > 0) return;
  for (Frame* frame = &outer; frame != nullptr; frame = frame->function.frame) {
    const auto found = frame->variables.find(name);
    if (found == frame->variables.end() || !found->second.is_bound()) continue;
    Variable& held = inner.variables[name];
    held.is_missing = found->second.is_missing;
    held.has_default = found->second.has_default;
    if (held.is_missing && !held.has_default && !found->second.merged) return;
    const PromisePtr promise = found->second.promise;
    Value value = translator.read(*frame, name);
    // The form's own storage outlasts it unchanged, but its caller's need not.
    if (promise) value = *(promise->value = snapshot(translator.code, value));
    if (value.function.frame != nullptr && value.function.from_library) {
      hold_variables(translator, *value.function.syntax, outer, inner);
    }
    held.value = std::move(value);
    return;
  }
}

// A list for forms, whose elements are computed only if they are read. They must not assign or
// draw.
Value lazy_list(Call& call) {
  Translator& translator = call.translator;
  Frame& frame = translator.frame_inside(call.caller);
  std::vector<Value> parts;
  for (const Argument& argument : call.dots()) {
    const PromisePtr& field = argument.promise;
    if (!field || field->value || field->frame != &call.caller) {
      parts.push_back(snapshot(call.code, translator.force(field)));
      continue;
    }
    hold_variables(translator, *field->syntax, call.caller, frame);
    parts.push_back(deferred(call.code, [&translator, &frame, syntax = field->syntax] {
      return translator.evaluate(*syntax, frame);
    }));
  }
  return list_value(std::move(parts), labels_if_any(call.dot_names()));
}

const Builtins kBuiltins = {
    {"with", "data expr", with},
    {".among", ".data ...", among},
    {".lazy_list", "...", lazy_list},
    {".in_r", ".name ...",
     [](Call& call) {
       return call.translator.captures.computed(call.code, call.value(".name").strings.at(0),
                                                call.dot_values());
     }},
    {".is_constant", "x",
     [](Call& call) {
       const Value x = call.value("x");
       return truth(x.known || x.kind == Value::Kind::strings || captured_object(x) >= 0);
     }},
};

}  // namespace

Frame& Translator::frame_inside(Frame& outer) {
  Frame& frame = frames_.emplace_back();
  frame.function = outer.function;
  frame.function.frame = &outer;
  frame.caller = outer.caller;
  frame.place = code.place("inside");
  frame.serial = frames_.size() - 1;
  frame.depth = depth();
  return frame;
}

}  // namespace gpufuse::translate
