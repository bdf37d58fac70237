// Branches, jumps and the other constructs that take their arguments as syntax.
#include "translate/codes.h"

namespace gpufuse::translate {
namespace {

void check_own_frame(Translator& translator, const Frame& frame) {
  if (!translator.is_running(frame) || translator.is_speculative(frame)) {
    translator.code.refuse("it jumps out of an argument");
  }
}

Value braces(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  Value last;
  for (std::size_t i = 1; i < call.parts.size(); ++i) {
    last = translator.evaluate(call.parts[i], frame, wanted && i + 1 == call.parts.size());
  }
  return last;
}

Value if_else(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  check_form(translator.code, call, 2, 3);
  const Text test = logical_test(translator.code, translator.evaluate(call.parts[1], frame));
  const auto yes = [&] {
    // NA takes this branch too, so the other one needs no check.
    require_not_na(translator.code, test);
    return translator.evaluate(call.parts[2], frame, wanted);
  };
  const auto no = [&] {
    return call.parts.size() > 3 ? translator.evaluate(call.parts[3], frame, wanted) : Value();
  };
  if (literal_index(test)) return test == "0" ? no() : yes();
  const Text fails = translator.code.memoized(test + " == 0", [&] { return test + " == 0"; });
  return choose(translator, frame, {&call.parts[2], &call.parts.back()},
                {{text("if (!(", fails, "))"), yes}, {"else", no}}, wanted);
}

Value short_circuit(Translator& translator, const Syntax& call, Frame& frame, const char* name) {
  Code& code = translator.code;
  check_form(code, call, 2, 2);
  const auto operand = [&](int i) {
    const Value value = translator.evaluate(call.parts[i], frame);
    if (value.is_known_number()) return truth(value.known->front() != 0);
    return single(Type::logical, only_element(code, value, Type::logical));
  };
  const Text decisive = name[0] == '&' ? "0" : "1";
  Value first = operand(1);
  if (first.at("0") == decisive) return first;
  const auto both = [&] { return elementwise(code, name, {first, operand(2)}); };
  if (first.known) return both();
  return choose(translator, frame, {&call.parts[2]},
                {{text("if (", first.at("0"), " != ", decisive, ")"), both},
                 {"else", [&] { return truth(decisive == "1"); }}},
                true);
}

template <Text Loop::*label>
Value jump(Translator& translator, const Syntax& /*call*/, Frame& frame, bool /*wanted*/) {
  check_own_frame(translator, frame);
  if (frame.loop == nullptr) translator.code.refuse("it is outside a loop");
  translator.code.line("goto ", frame.loop->*label, ";");
  throw Unreachable();
}

Value return_value(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  Code& code = translator.code;
  check_form(code, call, 0, 1);
  check_own_frame(translator, frame);
  if (translator.depth() > frame.depth) code.hints.need(frame.place, Fact::returns_early);
  Value value;
  if (call.parts.size() > 1) value = translator.evaluate(call.parts[1], frame, frame.wanted);
  if (!frame.result) throw Returned{value};
  if (frame.wanted) frame.result->store(value);
  frame.has_returned = true;
  code.line("goto ", frame.return_label, ";");
  throw Unreachable();
}

// The part of a switch() that text chooses, or the number of parts if there is none.
std::size_t case_for(const std::vector<Syntax>& parts, const Text& key) {
  std::size_t chosen = parts.size();
  for (const Text& tag : {Text(), key}) {
    for (std::size_t i = parts.size() - 1; i > 1; --i) {
      if (parts[i].tag == tag) chosen = i;
    }
  }
  while (chosen < parts.size() && parts[chosen].kind == Syntax::Kind::empty) ++chosen;
  return chosen;
}

Value switch_case(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  Code& code = translator.code;
  check_form(code, call, 1, kMaxStatements);
  const std::vector<Syntax>& parts = call.parts;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const bool names_key = !parts[i].tag.empty() && Text("EXPR").rfind(parts[i].tag, 0) == 0;
    if ((i > 1 && names_key) || (parts[i].kind == Syntax::Kind::symbol && parts[i].name == "...")) {
      code.refuse("the cases must follow the key, written out");
    }
  }
  const Value key = translator.evaluate(parts[1], frame);
  if (key.strings.size() == 1) {
    const std::size_t chosen = case_for(parts, key.strings[0]);
    return chosen < parts.size() ? translator.evaluate(parts[chosen], frame, wanted) : Value();
  }
  Text position;
  if (key.layout.inherits(kTextClass)) {
    const Text level = only_element(code, unclassed(key), Type::integer);
    code.require(level + " > 0", "the key is NA");
    const std::vector<Text>& levels = levels_of(code, key);
    for (std::size_t k = 0; k < levels.size(); ++k) {
      append(position, level, " == ", k + 1, " ? ", case_for(parts, levels[k]) - 1, " : ");
    }
    position = code.let_int(position + "(0)");
  } else {
    position = only_element(code, key, Type::integer);
  }
  if (wanted)
    code.require(text(position, " > 0 && ", position, " < ", parts.size() - 1), "no case fits");
  std::vector<const Syntax*> pieces;
  std::vector<Branch> branches;
  for (std::size_t i = 2; i < parts.size(); ++i) {
    if (key.is_text() && parts[i].kind == Syntax::Kind::empty) continue;
    pieces.push_back(&parts[i]);
    branches.push_back({text(branches.empty() ? "" : "else ", "if (", position, " == ", i - 1, ")"),
                        [&, i] { return translator.evaluate(parts[i], frame, wanted); }});
  }
  if (!wanted && !branches.empty()) branches.push_back({"else", [] { return Value(); }});
  if (branches.empty()) return {};
  return choose(translator, frame, pieces, branches, wanted);
}

// An argument that is passed on counts as missing only if it has no default.
bool is_missing_argument(Code& code, Frame& frame, const Text& name, bool passed_on) {
  const auto found = frame.variables.find(name);
  if (found == frame.variables.end()) return false;
  const Variable& variable = found->second;
  if (variable.is_missing && !(passed_on && variable.has_default)) {
    if (variable.merged || variable.in_slot) code.refuse("the argument may have been assigned to");
    return true;
  }
  const Promise* passed = variable.promise.get();
  if (passed == nullptr || passed->syntax == nullptr || passed->is_running) return false;
  if (passed->syntax->kind != Syntax::Kind::symbol) return false;
  const ScopedValue running(variable.promise->is_running, true);
  return is_missing_argument(code, *passed->frame, passed->syntax->name, true);
}

Value missing(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  check_form(translator.code, call, 1, 1);
  const Text& name = call.parts[1].name;
  if (frame.variables.count(name) == 0) translator.code.refuse("it names no argument");
  return truth(is_missing_argument(translator.code, frame, name, false));
}

Value from_package(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  check_form(translator.code, call, 2, 2);
  const Text name = text(call.parts[1].name, "::", call.parts[2].name);
  Captures& captures = translator.captures;
  return captures.value(translator.code, captures.lookup(frame.function.object, name, false));
}

Value remove_variables(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  for (std::size_t i = 1; i < call.parts.size(); ++i) {
    const Syntax& part = call.parts[i];
    if (!part.tag.empty()) refuse_argument(translator.code, part.tag);
    if (part.name.empty() || part.name == "...") translator.code.refuse("it needs names");
    translator.remove(frame, part.name);
  }
  return {};
}

const Forms kForms = {
    {"{", braces},
    {"(", braces},
    {"if", if_else},
    {"&&",
     [](Translator& t, const Syntax& s, Frame& f, bool) { return short_circuit(t, s, f, "&"); }},
    {"||",
     [](Translator& t, const Syntax& s, Frame& f, bool) { return short_circuit(t, s, f, "|"); }},
    {"for", for_loop},
    {"while", while_loop},
    {"repeat", while_loop},
    {"break", jump<&Loop::end_label>},
    {"next", jump<&Loop::next_label>},
    {"return", return_value},
    {"switch", switch_case},
    {"missing", missing},
    {"::", from_package},
    {"<-", assignment},
    {"=", assignment},
    {"<<-", assignment},
    {"$", dollar},
    {"rm", remove_variables},
    {"remove", remove_variables},
};

}  // namespace

void check_form(Code& code, const Syntax& call, std::size_t least, std::size_t most) {
  const std::size_t given = call.parts.size() - 1;
  if (given < least || given > most) code.refuse("it has the wrong number of arguments");
}

Value choose(Translator& translator, Frame& frame, const std::vector<const Syntax*>& pieces,
             const std::vector<Branch>& branches, bool wanted) {
  Code& code = translator.code;
  Slot result(code, code.place("result"));
  Region region(translator, frame, pieces);
  bool goes_on = false;
  for (const Branch& branch : branches) {
    region.rewind();
    const Code::Block block(code, branch.header);
    try {
      const Value value = branch.body();
      if (wanted) result.store(value);
      goes_on = true;
    } catch (const Unreachable&) {
      continue;
    }
  }
  region.merge();
  if (!goes_on) throw Unreachable();
  return wanted ? result.load() : Value();
}

}  // namespace gpufuse::translate
