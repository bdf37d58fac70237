// Assignment to variables and to their parts.
#include <algorithm>

#include "translate/selection.h"

namespace gpufuse::translate {
namespace {

// x[mask] <- one value, which needs no positions and skips the NAs of the mask. False for other
// cases.
bool fill_where(Code& code, Slot& slot, const Value& x, const std::vector<ValuePtr>& subscripts,
                const Value& value) {
  const Value* mask = subscripts.size() == 1 ? subscripts[0].get() : nullptr;
  if (mask == nullptr || mask->kind != Value::Kind::numbers || mask->type != Type::logical ||
      !value.is_single() || mask->length != x.length) {
    return false;
  }
  const Value kept = snapshot(code, *mask);
  Store& store = slot.open_for(value);
  const Text element = only_element(code, value, x.type);
  code.loop(x.length, [&](const Text& i) {
    const Code::Block block(code, text("if (", kept.at(i), " > 0)"));
    store.set(i, element);
  });
  return true;
}

void replace_elements(Code& code, Slot& slot, const std::vector<ValuePtr>& subscripts,
                      const Value& given, bool is_single) {
  if (given.kind == Value::Kind::null) code.refuse("the value is NULL");
  const Value value = snapshot(code, numbers(code, given));
  const Value x = numbers(code, slot.load());
  if (!is_single && fill_where(code, slot, x, subscripts, value)) return;
  const Selection selection = select_elements(code, x, subscripts, Bounds::growing);
  const Value positions = snapshot(code, selection.positions);
  const Extent& count = positions.length;
  if (is_single) {
    check_single_subscripts(code, subscripts);
    require_equal(code, count, Extent::of(1), "`[[` needs a single subscript");
  }
  if (!value.is_single() && value.length != count) {
    const Text& n = value.length.code;
    code.require(text(n, " == ", count.code, " || (", n, " > 0 && ", count.code, " % max(", n,
                      ", 1) == 0", is_single ? " && 0)" : ")"),
                 "the value does not fit the subscript");
  }
  Store& store = slot.open_for(value);
  if (!selection.inside) slot.extend(selection.reach);
  const Value source = converted(code, value, x.type);
  code.loop(count, [&](const Text& i) {
    const Text position = positions.at(i);
    store.set(position, source.at(recycled(code, i, source.length, count)));
  });
}

const Syntax& root_of(const Syntax& target) {
  const bool is_part = target.kind == Syntax::Kind::call && target.parts.size() > 1;
  return is_part ? root_of(target.parts[1]) : target;
}

class Assigner {
 public:
  Assigner(Translator& translator, Frame& frame, Frame& owner)
      : translator_(translator), code_(translator.code), frame_(frame), owner_(owner) {}

  void assign(const Syntax& target, const Value& value) {
    if (target.kind != Syntax::Kind::call) return translator_.assign(owner_, target.name, value);
    const Syntax& inner = target.parts[1];
    if (target.parts[0].kind != Syntax::Kind::symbol) code_.refuse("the target is not supported");
    const Text name = target.parts[0].name + "<-";
    const Function function = translator_.find_function(frame_, name);
    // R computes the value first, and evaluating the target may change variables that the value
    // reads.
    const Value held = snapshot(code_, value);
    if (function.builtin == "$<-") {
      const Value key = string_value({target.parts.back().name});
      const Value list = current(inner);
      if (list.kind != Value::Kind::list) code_.refuse("it needs a list");
      return assign(inner, with_part(translator_, list, key, held));
    }
    ArgumentList arguments = translator_.arguments_of(target, frame_);
    if (function.builtin != "[<-" && function.builtin != "[[<-") {
      arguments[0].promise = Promise::of(current(inner));
      arguments.push_back({"value", Promise::of(held)});
      return assign(inner, translator_.call(function, arguments, frame_));
    }
    arguments.erase(arguments.begin());
    const bool is_single = function.builtin == "[[<-";
    const Value whole = current(inner);
    const std::vector<ValuePtr> subscripts = subscripts_of(translator_, arguments);
    if (whole.kind == Value::Kind::list && is_single && subscripts.size() == 1 && subscripts[0]) {
      return assign(inner, with_part(translator_, whole, *subscripts[0], held));
    }
    if (is_single && (whole.kind == Value::Kind::null || whole.maybe_null)) {
      code_.refuse("it would make a list of NULL");
    }
    numbers(code_, whole);
    if (inner.kind != Syntax::Kind::call) {
      return replace_elements(code_, translator_.open(owner_, inner.name), subscripts, held,
                              is_single);
    }
    Slot copy(code_, code_.hints.place(frame_.place, &target));
    copy.store(whole);
    replace_elements(code_, copy, subscripts, held, is_single);
    assign(inner, copy.load());
  }

 private:
  Value current(const Syntax& target) {
    if (target.kind != Syntax::Kind::call) return translator_.read(owner_, target.name);
    if (&owner_ != &frame_ && frame_.variables.count(root_of(target).name) > 0) {
      code_.refuse("a local variable has the name of the outer one");
    }
    return translator_.evaluate(target, frame_);
  }

  Translator& translator_;
  Code& code_;
  Frame& frame_;
  Frame& owner_;
};

}  // namespace

bool has_assignment(const Syntax& syntax) {
  return syntax.is_call_to("<-") || syntax.is_call_to("<<-") || syntax.is_call_to("=") ||
         std::any_of(syntax.parts.begin(), syntax.parts.end(), has_assignment);
}

Value assignment(Translator& translator, const Syntax& call, Frame& frame, bool wanted) {
  Code& code = translator.code;
  check_form(code, call, 2, 2);
  const Syntax& target = call.parts[1];
  const Syntax& root = root_of(target);
  const Text& symbol = call.parts[0].name;
  if (root.name.empty() || has_assignment(target) ||
      (symbol != "<-" && symbol != "=" && symbol != "<<-")) {
    code.refuse("the target is not supported");
  }
  Value value = translator.evaluate(call.parts[2], frame);
  if (wanted) value = snapshot(code, value);
  Frame& owner = symbol == "<<-" ? translator.enclosing_owner(frame, root.name) : frame;
  Assigner(translator, frame, owner).assign(target, value);
  return value;
}

}  // namespace gpufuse::translate
