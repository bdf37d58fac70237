// Errors, warnings and output.
//
// Handlers never run on the device. A call that would reach one gives up, and R repeats it.
#include "translate/accumulator.h"
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// Whether a form is certain to come here, so that no call of it could succeed.
bool is_certain_in_form(const Frame& frame) {
  return frame.function.from_library && frame.regions == 0 && !frame.has_returned;
}

// R repeats a call that gave up, so the user's message need not be built here. A form writes
// stop("cause", cure = "cure").
Value stop(Call& call) {
  if (!call.caller.function.from_library) {
    call.code.require("0", call.name == "stop" ? "an error is raised" : "a warning is raised");
    throw Unreachable();
  }
  Text cause;
  Text cure;
  for (const Argument& argument : call.dots()) {
    if (argument.name == "call.") continue;
    (argument.name == "cure" ? cure : cause) +=
        call.translator.force(argument.promise).strings.at(0);
  }
  if (is_certain_in_form(call.caller) && call.name == "stop") {
    call.code.refuse(cause.empty() ? "these arguments are not supported" : cause, cure);
  }
  call.code.require("0", cause.empty() ? "these values are not supported" : cause, cure);
  throw Unreachable();
}

// Whether each element is FALSE or NA.
Value failures_of(Code& code, const Value& test) {
  return lazy(code, Type::logical, test.length, {&test}, 1,
              [=, &code](const Text& i) { return code.let_int(test.at(i) + " <= 0"); });
}

// In a form, the name of a condition says what is wrong when it fails.
Value stop_if_not(Call& call) {
  Code& code = call.code;
  for (const Argument& argument : call.dots()) {
    const Value test = numbers(code, call.translator.force(argument.promise));
    if (test.type != Type::logical) code.refuse("a condition is not logical");
    const bool has_cause = call.caller.function.from_library && !argument.name.empty();
    const Text cause = has_cause ? argument.name : "a condition fails";
    if (test.is_known_single()) {
      if (test.known->front() == 1) continue;
      if (is_certain_in_form(call.caller)) code.refuse(cause);
    }
    if (test.length.most <= kShort) {
      code.loop(test.length, [&](const Text& i) { code.require(test.at(i) + " > 0", cause); });
      continue;
    }
    require_none(code, failures_of(code, test), cause);
  }
  return {};
}

Value warning(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  if (translator.code.warnings == Warnings::ignore && !wanted) return {};
  if (frame.function.from_library && translator.code.warnings == Warnings::report && !wanted) {
    translator.code.warn(call.parts.at(1).name);
    return {};
  }
  Call raised(translator, frame, "warning", {"..."}, translator.arguments_of(call, frame));
  return stop(raised);
}

Value output(Call& call) {
  const Text cause = "the device cannot print";
  if (call.translator.depth() == 0) call.code.refuse(cause, "remove this call");
  call.code.require("0", cause, "remove this call");
  throw Unreachable();
}

bool may_jump(const Syntax& syntax) {
  if (syntax.kind != Syntax::Kind::call) return false;
  return syntax.is_call_to("return") || syntax.is_call_to("break") || syntax.is_call_to("next") ||
         std::any_of(syntax.parts.begin(), syntax.parts.end(), may_jump);
}

// Evaluates an argument as if it stood in the call's place, so that it may assign and jump.
Value in_place(Translator& translator, const PromisePtr& argument, bool wanted) {
  if (!argument) return {};
  if (argument->syntax == nullptr || argument->is_kept) return translator.force(argument);
  return translator.evaluate(*argument->syntax, *argument->frame, wanted);
}

Matched matched(Translator& translator, const Syntax& call, Frame& frame,
                const std::vector<Text>& parameters) {
  return match_arguments(translator.code, parameters, translator.arguments_of(call, frame));
}

Value try_catch(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  Code& code = translator.code;
  const Matched given = matched(translator, call, frame, {"expr", "...", "finally"});
  const PromisePtr& body = given.by_parameter[0];
  const PromisePtr& last = given.by_parameter[2];
  if (last && body && body->syntax != nullptr && may_jump(*body->syntax)) {
    code.refuse("it jumps past `finally`", "put that code after the call");
  }
  const bool watches = std::any_of(given.dots.begin(), given.dots.end(), [](const Argument& each) {
    return each.name != "error" && each.name != "message" && each.name != "interrupt";
  });
  Value value;
  {
    const ScopedValue warnings(code.warnings, watches ? Warnings::give_up : code.warnings);
    value = in_place(translator, body, wanted);
  }
  if (!last) return value;
  value = snapshot(code, value);
  in_place(translator, last, false);
  return value;
}

Value plain_try(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  const Matched given = matched(translator, call, frame, {"expr", "silent"});
  return in_place(translator, given.by_parameter[0], wanted);
}

Value suppress_warnings(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  const Matched given = matched(translator, call, frame, {"expr"});
  const ScopedValue warnings(translator.code.warnings, Warnings::ignore);
  return in_place(translator, given.by_parameter[0], wanted);
}

const Forms kForms = {
    {"warning", warning},
    {"try", plain_try},
    {"tryCatch", try_catch},
    {"withCallingHandlers", try_catch},
    {"suppressMessages", plain_try},
    {"suppressWarnings", suppress_warnings},
};

// .usually(test) is TRUE, until a call shows that it need not be. Then it is FALSE for all calls,
// and with `everywhere` for each use of the form. With a `cause`, calls give up until many do.
Value usually(Call& call) {
  Code& code = call.code;
  const int place =
      call.flag("everywhere", false) ? code.hints.place(0, code.syntax) : code.place();
  if (code.hints.holds(place, Fact::is_unusual)) return truth(false);
  const Value test = call.numbers("test");
  if (test.is_known_number()) return truth(test.known->front() != 0);
  const Text holds = has_none(code, failures_of(code, test));
  if (call.has("cause")) {
    code.require_mostly(holds, place, call.value("cause").strings.at(0));
  } else {
    code.require_or_learn(holds, place, Fact::is_unusual);
  }
  return truth(true);
}

const Builtins kBuiltins = {
    {".usually", "test everywhere cause", usually},
    {"stop", "...", stop},
    {"cat", "...", output},
    {"message", "...", output},
    {"print", "...", output},
    {"stopifnot", "...", stop_if_not},
};

}  // namespace
}  // namespace gpufuse::translate
