// R's scoping, and variables across branches and loops.
#include "translate/translator.h"

namespace gpufuse::translate {
namespace {

void find_assigned(const Syntax& syntax, std::set<Text>& names) {
  if (syntax.kind != Syntax::Kind::call) return;
  const bool assigns =
      syntax.is_call_to("<-") || syntax.is_call_to("=") || syntax.is_call_to("for");
  if (assigns && syntax.parts.size() > 1) {
    const Syntax* target = &syntax.parts[1];
    while (target->kind == Syntax::Kind::call && target->parts.size() > 1) {
      target = &target->parts[1];
    }
    names.insert(target->name);
  }
  if (syntax.is_call_to("rm") || syntax.is_call_to("remove")) {
    for (std::size_t i = 1; i < syntax.parts.size(); ++i) names.insert(syntax.parts[i].name);
  }
  for (const Syntax& part : syntax.parts) find_assigned(part, names);
}

}  // namespace

Region::Region(Translator& translator, Frame& frame, const std::vector<const Syntax*>& pieces,
               const Text& also_assigned)
    : translator_(translator), frame_(frame), place_(translator.code.place("region")) {
  std::set<Text> assigned;
  for (const Syntax* piece : pieces) find_assigned(*piece, assigned);
  if (!also_assigned.empty()) assigned.insert(also_assigned);

  std::vector<PromisePtr> early;
  for (const int place : translator.code.hints.forced_before(place_)) {
    // The levels of a recursion share their places, so this may be another level's argument.
    const PromisePtr promise = translator.promises_[place].lock();
    if (promise && promise->depth == translator.depth() && !promise->is_running) {
      early.push_back(promise);
    }
  }
  translator.force_early(early, frame, assigned);
  for (const Text& name : assigned) {
    if (translator.needs_slot(frame, name)) {
      translator.move_to_slot_early(frame, name, assigned);
      translator.variable(frame, name).slot->change();
    }
    at_start_[name] = translator.variable(frame, name);
  }
  ++frame.regions;
  translator.regions_.push_back(this);
}

Region::~Region() {
  --frame_.regions;
  translator_.regions_.pop_back();
}

void Region::rewind() {
  for (const auto& [name, start] : at_start_) frame_.variables[name] = start;
}

void Region::merge() {
  rewind();
  for (const auto& [name, start] : at_start_) {
    Variable& variable = frame_.variables[name];
    variable.value.reset();
    variable.promise = nullptr;
    variable.merged = true;
  }
}

// A variable has this place until an assignment outside any branch or loop gives it a new one.
int Translator::first_place(const Frame& frame, const Text& name) {
  return code.hints.place(frame.place, nullptr, name);
}

Variable& Translator::variable(Frame& frame, const Text& name) {
  Variable& found = frame.variables[name];
  if (found.place == 0) found.place = first_place(frame, name);
  return found;
}

bool Translator::is_nonlocal(const Frame& frame, const Text& name) {
  return code.hints.holds(first_place(frame, name), Fact::is_nonlocal);
}

bool Translator::needs_slot(const Frame& frame, const Text& name) {
  const auto found = frame.variables.find(name);
  const int place = found == frame.variables.end() ? first_place(frame, name) : found->second.place;
  return is_nonlocal(frame, name) || code.hints.holds(place, Fact::needs_slot);
}

void Translator::make_slot(Frame& frame, const Text& name) {
  Variable& found = variable(frame, name);
  if (found.slot) return;
  found.slot = std::make_shared<Slot>(code, found.place, is_nonlocal(frame, name));
  found.is_assigned = code.variable("int", " = 0");
  code.line(found.is_assigned, " = 0;");
}

void Translator::store(Variable& variable, const Value& value) {
  variable.slot->store(value);
  variable.in_slot = true;
  code.line(variable.is_assigned, " = 1;");
}

void Translator::move_to_slot(Frame& frame, const Text& name) {
  make_slot(frame, name);
  Variable& found = variable(frame, name);
  if (found.in_slot || found.merged || (found.is_missing && !found.promise)) return;
  if (found.is_bound()) {
    store(found, found.value ? *found.value : force(found.promise));
    found.promise = nullptr;
    if (is_nonlocal(frame, name)) found.value.reset();
  } else if (code.hints.holds(found.place, Fact::starts_outside)) {
    store(found, read_outside(frame, name));
  }
}

void Translator::move_to_slot_early(Frame& frame, const Text& name,
                                    const std::set<Text>& assigned) {
  Variable& found = variable(frame, name);
  const PromisePtr promise = found.promise;
  if (promise && !must_wait(*promise)) {
    force_early({promise}, frame, assigned);
  } else if (promise) {
    make_slot(frame, name);
    code.line(found.is_assigned, " = -1;");
    found.waiting = std::exchange(found.promise, nullptr);
    found.in_slot = true;
  }
  move_to_slot(frame, name);
}

Value Translator::read(Frame& frame, const Text& name) {
  const auto found = frame.variables.find(name);
  if (found == frame.variables.end() || !found->second.is_bound()) return read_outside(frame, name);
  return read_variable(frame, name, found->second);
}

Value Translator::read_outside(Frame& frame, const Text& name) {
  if (frame.function.frame != nullptr) return read(*frame.function.frame, name);
  const int object = captures.lookup(frame.function.object, name, false);
  if (captures.object(object).kind == Object::Kind::absent) {
    code.refuse(text("there is no variable `", name, "`"));
  }
  return captures.value(code, object);
}

bool Translator::has_numbers_outside(Frame& frame, const Text& name) {
  if (Frame* outer = frame.function.frame) {
    const auto found = outer->variables.find(name);
    const bool bound = found != outer->variables.end() && found->second.is_bound();
    return bound || has_numbers_outside(*outer, name);
  }
  const int object = captures.lookup(frame.function.object, name, false);
  return captures.object(object).kind == Object::Kind::numbers;
}

Value Translator::read_variable(Frame& frame, const Text& name, Variable& variable) {
  if (is_speculative(frame) && speculation_->assigned != nullptr &&
      (is_nonlocal(frame, name) ||
       (&frame == speculation_->frame && speculation_->assigned->count(name) > 0))) {
    keep_in_place();
    code.refuse(text("an argument depends on `", name, "`, which may change before it is used"),
                "force() it at the start of the function that takes it");
  }
  if (variable.value) return *variable.value;
  if (variable.promise) return force(PromisePtr(variable.promise));
  if (!variable.merged && !variable.in_slot) {
    if (frame.function.from_library) code.refuse(text("it compiles only with `", name, "` given"));
    code.refuse(text("the argument `", name, "` is not given, and has no default"));
  }
  if (const PromisePtr waiting = variable.waiting) {
    once(variable.is_assigned, variable.is_assigned + " < 0", *waiting, [&] {
      variable.slot->store(force(waiting));
      code.line(variable.is_assigned, " = 1;");
    });
  }
  if (!variable.slot) {
    code.hints.need(variable.place, Fact::needs_slot);
    code.refuse(text("`", name, "` is assigned in a way that cannot be followed"));
  }
  if (!variable.slot->has_shape()) {
    // It is read before the first assignment in a loop: R then looks outside the function.
    if (has_numbers_outside(frame, name)) code.hints.need(variable.place, Fact::starts_outside);
    variable.slot->admit(number(0));
  }
  code.require(variable.is_assigned, text("`", name, "` has not been assigned"));
  return variable.slot->load();
}

Function Translator::find_function(Frame& frame, const Text& name) {
  if (frame.function.from_library && name[0] == '.') return {name};
  const auto found = frame.variables.find(name);
  if (found != frame.variables.end()) {
    Variable& local = found->second;
    if (local.value || local.promise) {
      const Value value = read_variable(frame, name, local);
      if (value.kind == Value::Kind::function) return value.function;
    } else if (local.merged && !local.slot) {
      // The variable may hold a function on some paths. A slot refuses functions, so giving it one
      // makes the next pass refuse that case.
      code.hints.need(local.place, Fact::needs_slot);
    }
  }
  if (frame.function.frame != nullptr) return find_function(*frame.function.frame, name);
  const int object = captures.lookup(frame.function.object, name, true);
  if (captures.object(object).kind == Object::Kind::absent) {
    code.refuse(text("there is no function `", name, "`"));
  }
  return captures.value(code, object).function;
}

void Translator::prepare_assignment(const Frame& frame, const Text& name) {
  if (is_speculative(frame)) {
    keep_in_place();
    code.refuse("an argument that may never be evaluated assigns to a variable",
                "use `if`, or assign outside the call");
  }
  if (!is_running(frame)) code.hints.need(first_place(frame, name), Fact::is_nonlocal);
}

void Translator::assign(Frame& frame, const Text& name, const Value& value) {
  prepare_assignment(frame, name);
  const bool nonlocal = is_nonlocal(frame, name);
  Variable& target = variable(frame, name);
  if (frame.regions == 0 && !nonlocal) {
    // No other path leads here, so the name may take a slot of another shape from now on.
    target = {};
    target.place = code.place(name);
  }
  target.promise = nullptr;
  target.is_missing = target.merged = target.in_slot = false;
  if (nonlocal) make_slot(frame, name);
  if (!target.slot) {
    target.value = stored_if_costly(code, snapshot(code, value));
    return;
  }
  store(target, value);
  target.value.reset();
  if (!nonlocal && value.kind == Value::Kind::numbers && value.is_single()) target.value = value;
}

void Translator::unbind(Frame& frame, const Text& name) {
  const Variable& target = variable(frame, name);
  if (target.slot) code.line(target.is_assigned, " = 0;");
}

// A later read gives up or is refused, unless the variable is certain to be gone.
void Translator::remove(Frame& frame, const Text& name) {
  prepare_assignment(frame, name);
  Variable& target = variable(frame, name);
  if (!target.is_bound()) code.require("0", text("there is no variable `", name, "` to remove"));
  unbind(frame, name);
  target.value.reset();
  target.promise = nullptr;
  target.is_missing = false;
  target.merged = true;
  if (frame.regions > 0 || is_nonlocal(frame, name)) return;
  target = {};
  target.place = code.place(name);
}

Frame& Translator::enclosing_owner(Frame& frame, const Text& name) {
  for (Frame* outer = frame.function.frame; outer != nullptr; outer = outer->function.frame) {
    const auto found = outer->variables.find(name);
    if (found == outer->variables.end() || !found->second.is_bound()) continue;
    code.hints.need(first_place(*outer, name), Fact::is_nonlocal);
    code.require(found->second.is_assigned, text("`", name, "` has not been assigned"));
    return *outer;
  }
  code.refuse("it assigns to a variable outside the function, but the calls run at once",
              "return the value instead");
}

Slot& Translator::open(Frame& frame, const Text& name) {
  if (!variable(frame, name).is_bound()) assign(frame, name, read_outside(frame, name));
  prepare_assignment(frame, name);
  Variable& target = variable(frame, name);
  if (frame.regions > 0 && !is_nonlocal(frame, name))
    code.hints.need(target.place, Fact::needs_slot);
  move_to_slot(frame, name);
  target.value.reset();
  read_variable(frame, name, target);
  return *target.slot;
}

}  // namespace gpufuse::translate
