// Raising errors.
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
    call.code.require("0", "it was reached");
    throw Unreachable();
  }
  Text cause;
  Text cure;
  for (const Argument& argument : call.dots()) {
    (argument.name == "cure" ? cure : cause) +=
        call.translator.force(argument.promise).strings.at(0);
  }
  if (is_certain_in_form(call.caller)) {
    call.code.refuse(cause.empty() ? "these arguments are not supported" : cause, cure);
  }
  call.code.require("0", cause.empty() ? "these values are not supported" : cause, cure);
  throw Unreachable();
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
    code.loop(test.length, [&](const Text& i) { code.require(test.at(i) + " > 0", cause); });
  }
  return {};
}

const Builtins kBuiltins = {
    {"stop", "...", stop},
    {"warning", "...", stop},
    {"stopifnot", "...", stop_if_not},
};

}  // namespace
}  // namespace gpufuse::translate
