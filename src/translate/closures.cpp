// Constructs that make functions out of syntax, or look at a function's own arguments.
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

Syntax symbol(const Text& name) {
  Syntax syntax;
  syntax.kind = Syntax::Kind::symbol;
  syntax.name = name;
  return syntax;
}

bool is_dot(const Syntax& syntax) {
  return syntax.kind == Syntax::Kind::symbol && syntax.name == ".";
}

// function(parameter) body, as if it were written in `frame`.
Function function_of(Code& code, Frame& frame, const Syntax& key, const Text& parameter,
                     const std::function<Syntax()>& body) {
  const Syntax& syntax = code.hints.rewritten(&key, [&] {
    Syntax function;
    function.kind = Syntax::Kind::function;
    function.show = key.show;
    function.parts = {Syntax(), body()};
    function.parts[0].kind = Syntax::Kind::empty;
    function.parts[0].tag = parameter;
    return function;
  });
  Function function = frame.function;
  function.syntax = &syntax;
  function.frame = &frame;
  return function;
}

// The right side of magrittr's pipe, as an expression of the dot.
Syntax piped(const Syntax& step) {
  if (step.is_call_to("{")) return step;
  Syntax call = step;
  if (step.kind != Syntax::Kind::call || step.is_call_to("(") || step.is_call_to("::")) {
    call.kind = Syntax::Kind::call;
    call.parts = {step};
  }
  if (std::none_of(call.parts.begin() + 1, call.parts.end(), is_dot)) {
    call.parts.insert(call.parts.begin() + 1, symbol("."));
    call.parts[1].show = step.show;
  }
  return call;
}

Value pipe(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  Code& code = translator.code;
  check_form(code, call, 2, 2);
  const Syntax& step = call.parts[2];
  if (is_dot(call.parts[1])) {
    code.refuse("a pipe that starts with a dot makes a function", "write it with function()");
  }
  if (step.kind == Syntax::Kind::function) code.refuse("a piped function needs parentheses");
  const Function function = function_of(code, frame, step, ".", [&] { return piped(step); });
  return translator.call(function, {{"", translator.arguments_of(call, frame)[0].promise}}, frame,
                         wanted);
}

// The argument that the form in `frame` was given for a parameter.
PromisePtr argument_for(Frame& frame, const Text& parameter) {
  const auto found = frame.variables.find(parameter);
  return found == frame.variables.end() ? nullptr : found->second.promise;
}

// .as_function(expr), for forms: the argument `expr` as the body of a function of `...`.
Value as_function(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  const PromisePtr given = argument_for(frame, call.parts[1].name);
  if (!given || given->syntax == nullptr) translator.code.refuse("it needs an expression");
  const Syntax& body = *given->syntax;
  return function_value(
      function_of(translator.code, *given->frame, body, "...", [&] { return body; }));
}

// .redirected(x, from, to), for forms: the argument `x`, but if it is written as a call of `from`,
// `to` gets the arguments.
Value redirected(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  const PromisePtr given = argument_for(frame, call.parts[1].name);
  const Text& name = call.parts[2].name;
  if (!given || given->value || given->syntax == nullptr ||
      !given->syntax->is_call_to(name.c_str()) ||
      !translator.find_function(*given->frame, name).from_library) {
    return translator.evaluate(call.parts[1], frame);
  }
  return translator.call(translator.find_function(frame, call.parts[3].name),
                         translator.arguments_of(*given->syntax, *given->frame), *given->frame);
}

// .in_order(y, x, ...) starts each form. It evaluates the arguments that draw random numbers in the
// order in which R's own function does. With no parameters that is the order of the call.
Value in_order(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  if (frame.caller->function.from_library) return {};
  ArgumentList arguments = call.parts.size() == 1 ? frame.arguments : ArgumentList();
  for (std::size_t i = 1; i < call.parts.size(); ++i) {
    if (call.parts[i].name == "...") {
      arguments.insert(arguments.end(), frame.dots->begin(), frame.dots->end());
    } else {
      arguments.push_back({"", argument_for(frame, call.parts[i].name)});
    }
  }
  for (const Argument& argument : arguments) {
    if (translator.may_draw(argument.promise)) translator.force(argument.promise);
  }
  return {};
}

Value default_of(Call& call, const PromisePtr& argument) {
  if (argument && argument->syntax != nullptr && argument->syntax->kind == Syntax::Kind::symbol) {
    const Syntax* function = argument->frame->function.syntax;
    for (std::size_t i = 0; function != nullptr && i + 1 < function->parts.size(); ++i) {
      const Syntax& parameter = function->parts[i];
      if (parameter.tag == argument->syntax->name && parameter.kind != Syntax::Kind::empty) {
        return call.translator.evaluate(parameter, *argument->frame);
      }
    }
  }
  call.code.refuse("it needs `choices`, or a parameter whose default lists them");
}

Value match_choice(Call& call) {
  const Value given = call.value("arg");
  const Value choices =
      call.has("choices") ? call.value("choices") : default_of(call, call.promise("arg"));
  const bool is_null = given.kind == Value::Kind::null;
  if (choices.strings.empty() || !choices.layout.names.none() ||
      (given.kind != Value::Kind::strings && !is_null)) {
    call.code.refuse("it needs text without names that is known before the function runs");
  }
  const std::vector<Text>& all = choices.strings;
  if (is_null || given.strings == all) return string_value({all[0]});
  std::vector<Text> fitting;
  for (const Text& choice : all) {
    if (given.strings.size() != 1 || given.strings[0].empty()) break;
    if (choice == given.strings[0]) return string_value({choice});
    if (choice.rfind(given.strings[0], 0) == 0) fitting.push_back(choice);
  }
  if (fitting.size() == 1) return string_value(fitting);
  call.code.require("0", "the text is not one of the choices");
  throw Unreachable();
}

Value recall(Call& call) {
  const Syntax* function = call.caller.function.syntax;
  if (function == nullptr || function->kind != Syntax::Kind::function) {
    call.code.refuse("it is outside a function");
  }
  return call.translator.call(call.caller.function, call.dots(), call.caller);
}

const Forms kForms = {{"%>%", pipe},
                      {".as_function", as_function},
                      {".redirected", redirected},
                      {".in_order", in_order}};

const Builtins kBuiltins = {
    {"match.arg", "arg choices", match_choice},
    {"Recall", "...", recall},
    {"is.function", "x",
     [](Call& call) {
       const Value x = call.value("x");
       return truth(x.kind == Value::Kind::function && x.layout.classes.empty());
     }},
};

}  // namespace
}  // namespace gpufuse::translate
