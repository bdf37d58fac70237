// for, while and repeat.
#include "translate/builtin.h"
#include "translate/codes.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

constexpr Index kMostTurns = 16;

// `start` writes the top of each turn. The last part of the call is the body.
void run_loop(Translator& translator, const Syntax& call, Frame& frame, const Text& header,
              bool counted, const Text& variable, const std::function<void()>& start) {
  Code& code = translator.code;
  const Loop loop{code.name("next"), code.name("after")};
  // The sequence of a `for` has been evaluated already, but the test of a `while` is inside.
  Region region(translator, frame, {&call.parts[variable.empty() ? 1 : 3], &call.parts.back()},
                variable);
  if (!variable.empty()) translator.unbind(frame, variable);
  region.merge();
  const ScopedValue inside(frame.loop, &loop);
  {
    const Code::Block block(code, header);
    if (counted) code.charge("1");
    try {
      start();
      translator.evaluate(call.parts.back(), frame, false);
    } catch (const Unreachable&) {
      // Each path through the body has jumped.
    }
    code.line(loop.next_label, ":;");
  }
  code.line(loop.end_label, ":;");
  region.merge();
}

// The parts of `a && b && c`.
std::vector<const Syntax*> conjuncts(Translator& translator, const Syntax& test, Frame& frame) {
  std::vector<const Syntax*> parts;
  const Syntax* first = &test;
  const bool splits = test.is_call_to("&&") && !has_assignment(test) &&
                      translator.find_function(frame, "&&").builtin == "&&";
  for (; splits && first->is_call_to("&&") && first->parts.size() == 3; first = &first->parts[1]) {
    parts.insert(parts.begin(), &first->parts[2]);
  }
  parts.insert(parts.begin(), first);
  return parts;
}

Value loop_over(Translator& translator, const Syntax& call, Frame& frame, const Value& given) {
  Code& code = translator.code;
  const Text& name = call.parts[1].name;
  const Value values = loop_sequence(code, given);
  const Text i = code.variable("int");
  const Text header = for_header(i, values.length);
  // A short loop is charged once for all its turns, so that they have no check.
  const bool is_short = values.length.most <= kShort;
  if (is_short && code.in_loop()) code.charge(values.length.code);
  code.serial_loop(values.length, [&] {
    run_loop(translator, call, frame, header, !is_short, name, [&] {
      if (values.length.known == 0) throw Unreachable();
      translator.assign(frame, name, element_of(values, i));
    });
  });
  return {};
}

bool leaves_turn(const Syntax& syntax) {
  if (syntax.is_call_to("break") || syntax.is_call_to("next")) return true;
  const bool is_loop =
      syntax.is_call_to("for") || syntax.is_call_to("while") || syntax.is_call_to("repeat");
  return !is_loop && std::any_of(syntax.parts.begin(), syntax.parts.end(), leaves_turn);
}

// Each turn has a copy of the body, so that it has hints of its own.
Value each_turn(Translator& translator, const Syntax& call, Frame& frame, const Value& values) {
  const Syntax& bodies = translator.code.hints.rewritten(&call, [&] {
    Syntax copies;
    copies.parts.assign(kMostTurns, call.parts.back());
    return copies;
  });
  auto body = bodies.parts.begin();
  const Value kept = snapshot(translator.code, values);
  for (const Value& element : elements_of(translator, kept.is_factor() ? as_text(kept) : kept)) {
    translator.assign(frame, call.parts[1].name, element);
    translator.evaluate(*body++, frame, false);
  }
  return {};
}

}  // namespace

Value loop_or_turns(Code& code, const Value& values, const std::function<Value()>& as_loop,
                    const std::function<Value()>& written_out) {
  if (values.length.known < 1 || values.length.known > kMostTurns) return as_loop();
  const int place = code.place("turns");
  if (code.hints.holds(place, Fact::unrolls)) return written_out();
  try {
    return as_loop();
  } catch (const Declined& refusal) {
    if (is_too_large(refusal)) throw;
    if (code.hints.refusal_of_loop.empty()) code.hints.refusal_of_loop = refusal.what();
    code.hints.learn(place, Fact::unrolls);
    throw Restart();
  }
}

Value for_loop(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  Code& code = translator.code;
  check_form(code, call, 3, 3);
  if (call.parts[1].kind != Syntax::Kind::symbol) code.refuse("the loop has no variable");
  const Value values = translator.evaluate(call.parts[2], frame);
  const auto as_loop = [&] { return loop_over(translator, call, frame, values); };
  if (frame.function.from_library || leaves_turn(call.parts.back())) return as_loop();
  return loop_or_turns(code, values, as_loop,
                       [&] { return each_turn(translator, call, frame, values); });
}

// Each part of a test `a && b` leaves the loop by itself. The checks for NA stand on the way out,
// so a turn that goes on does not pay for them.
Value while_loop(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  Code& code = translator.code;
  check_form(code, call, 1, 2);
  const auto test_of = [&](const Syntax* part) {
    return logical_test(code, translator.evaluate(*part, frame));
  };
  run_loop(translator, call, frame, "for (;;)", true, "", [&] {
    if (call.parts.size() < 3) return;
    const std::vector<const Syntax*> parts = conjuncts(translator, call.parts[1], frame);
    for (auto part = parts.begin(); part != parts.end(); ++part) {
      const Text test = test_of(*part);
      if (test == "1") continue;
      {
        const Text holds = code.memoized(test + " == 1", [&] { return test + " > 0"; });
        const Code::Block leaving(code, text("if (!(", holds, "))"));
        code.line("if (", test, " == 0) break;");
        for (auto later = part + 1; later != parts.end() && test != "0"; ++later) {
          code.line("if (", test_of(*later), " == 0) break;");
        }
        code.require("0", "a condition is NA");
      }
      if (test == "0") throw Unreachable();
    }
  });
  return {};
}

}  // namespace gpufuse::translate
