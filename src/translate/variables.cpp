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
  for (const Syntax& part : syntax.parts) find_assigned(part, names);
}

}  // namespace

Region::Region(Translator& translator, Frame& frame, const std::vector<const Syntax*>& pieces,
               const Text& also_assigned)
    : translator_(translator), frame_(frame), place_(translator.code.place("region")) {
  std::set<Text> assigned;
  for (const Syntax* piece : pieces) find_assigned(*piece, assigned);
  if (!also_assigned.empty()) assigned.insert(also_assigned);

  const Translator::Early early{&frame, &assigned, translator.frames_.size()};
  for (const int place : std::set(translator.code.hints.forced_before(place_))) {
    const Setting guard(translator.early_, &early);
    if (const PromisePtr promise = translator.promises_[place].lock()) translator.force(promise);
  }
  for (const Text& name : assigned) {
    if (translator.needs_home(frame, name)) {
      if (const PromisePtr promise = translator.variable(frame, name).promise) {
        const Setting guard(translator.early_, &early);
        translator.force(promise);
      }
      translator.move_home(frame, name);
      translator.variable(frame, name).home->change();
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

Variable& Translator::variable(Frame& frame, const Text& name) {
  Variable& found = frame.variables[name];
  if (found.place == 0) found.place = code.hints.place(frame.place, nullptr, name);
  return found;
}

bool Translator::is_shared(const Frame& frame, const Text& name) {
  return code.hints.holds(code.hints.place(frame.place, nullptr, name), "shared");
}

bool Translator::needs_home(const Frame& frame, const Text& name) {
  const auto found = frame.variables.find(name);
  const int first = code.hints.place(frame.place, nullptr, name);
  return code.hints.holds(first, "shared") ||
         code.hints.holds(found == frame.variables.end() ? first : found->second.place, "home");
}

void Translator::make_home(Frame& frame, const Text& name) {
  Variable& found = variable(frame, name);
  if (found.home) return;
  found.home = std::make_shared<Slot>(code, found.place, is_shared(frame, name));
  found.is_assigned = code.variable("int", " = 0");
  code.line(found.is_assigned, " = 0;");
}

void Translator::store(Variable& variable, const Value& value) {
  variable.home->store(value);
  variable.at_home = true;
  code.line(variable.is_assigned, " = 1;");
}

void Translator::move_home(Frame& frame, const Text& name) {
  make_home(frame, name);
  Variable& found = variable(frame, name);
  if (found.at_home || found.merged || (found.is_missing && !found.promise)) return;
  if (found.is_bound()) {
    store(found, found.value ? *found.value : force(found.promise));
    found.promise = nullptr;
    if (is_shared(frame, name)) found.value.reset();
  } else if (code.hints.holds(found.place, "inherits")) {
    store(found, read_outside(frame, name));
  }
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
  if (is_guarded(frame) && early_->assigned != nullptr &&
      (is_shared(frame, name) || (&frame == early_->frame && early_->assigned->count(name) > 0))) {
    code.refuse(text("an argument depends on `", name, "`, which may change before it is used"));
  }
  if (variable.value) return *variable.value;
  if (variable.promise) return force(PromisePtr(variable.promise));
  if (!variable.merged && !variable.at_home) code.refuse(text("`", name, "` is missing"));
  if (!variable.home) {
    code.hints.need(variable.place, "home");
    code.refuse(text("`", name, "` is assigned in a way that cannot be followed"));
  }
  if (!variable.home->has_shape()) {
    // It is read before the first assignment in a loop: R then looks outside the function.
    if (has_numbers_outside(frame, name)) code.hints.need(variable.place, "inherits");
    variable.home->admit(number(0));
  }
  code.require(variable.is_assigned, text("`", name, "` has not been assigned"));
  return variable.home->load();
}

Function Translator::find_function(Frame& frame, const Text& name) {
  if (frame.function.from_library && name[0] == '.') return {name};
  const auto found = frame.variables.find(name);
  if (found != frame.variables.end()) {
    Variable& local = found->second;
    if (local.value || local.promise) {
      const Value value = read_variable(frame, name, local);
      if (value.kind == Value::Kind::function) return value.function;
    } else if (local.merged && !local.home) {
      // A slot takes no function, so this refuses one that an argument or a later line supplies.
      code.hints.need(local.place, "home");
    }
  }
  if (frame.function.frame != nullptr) return find_function(*frame.function.frame, name);
  const int object = captures.lookup(frame.function.object, name, true);
  if (captures.object(object).kind == Object::Kind::absent) {
    code.refuse(text("there is no function `", name, "`"));
  }
  return captures.value(code, object).function;
}

void Translator::assign(Frame& frame, const Text& name, const Value& value) {
  if (is_guarded(frame)) {
    code.refuse("an argument that may never be evaluated assigns to a variable");
  }
  if (!is_running(frame)) code.hints.need(code.hints.place(frame.place, nullptr, name), "shared");
  const bool shared = is_shared(frame, name);
  Variable& target = variable(frame, name);
  if (frame.regions == 0 && !shared) {
    // No other path leads here, so the name may take a slot of another shape from now on.
    target = {};
    target.place = code.place(name);
  }
  target.promise = nullptr;
  target.is_missing = target.merged = target.at_home = false;
  if (shared) make_home(frame, name);
  if (!target.home) {
    target.value = worth_keeping(code, stable(code, value));
    return;
  }
  store(target, value);
  target.value.reset();
  if (!shared && value.kind == Value::Kind::numbers && value.is_single()) target.value = value;
}

void Translator::unbind(Frame& frame, const Text& name) {
  const Variable& target = variable(frame, name);
  if (target.home) code.line(target.is_assigned, " = 0;");
}

Frame& Translator::enclosing_owner(Frame& frame, const Text& name) {
  for (Frame* outer = frame.function.frame; outer != nullptr; outer = outer->function.frame) {
    const auto found = outer->variables.find(name);
    if (found == outer->variables.end() || !found->second.is_bound()) continue;
    code.hints.need(code.hints.place(outer->place, nullptr, name), "shared");
    code.require(found->second.is_assigned, text("`", name, "` has not been assigned"));
    return *outer;
  }
  code.refuse("it assigns to a variable outside the function");
}

Slot& Translator::open(Frame& frame, const Text& name) {
  if (!variable(frame, name).is_bound()) assign(frame, name, read_outside(frame, name));
  if (is_guarded(frame)) {
    code.refuse("an argument that may never be evaluated assigns to a variable");
  }
  if (!is_running(frame)) code.hints.need(code.hints.place(frame.place, nullptr, name), "shared");
  Variable& target = variable(frame, name);
  if (frame.regions > 0 && !is_shared(frame, name)) code.hints.need(target.place, "home");
  move_home(frame, name);
  target.value.reset();
  read_variable(frame, name, target);
  return *target.home;
}

}  // namespace gpufuse::translate
