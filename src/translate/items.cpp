// Items, which slot.h declares. The heap holds doubles, and an integer is cast as it is, NA too.
#include "translate/lists.h"
#include "translate/shape.h"
#include "translate/slot.h"

namespace gpufuse::translate {
namespace {

// The cells that the elements take. A part that a list lacks leaves room for them too.
Extent room_for(const Shape& shape, const Value* value) {
  if (shape.kind != Value::Kind::numbers) return {};
  return shape.length.invariant ? shape.length : value == nullptr ? Extent() : value->length;
}

Value copy_of_items(Code& code, const Value& list) {
  const auto items =
      std::make_shared<Items>(code, code.hints.place(list.items->place, code.syntax, "copy"));
  items->reset(list.length);
  items->set_all("0", list);
  Value copy = list;
  copy.items = items->view(list.length).items;
  copy.reads.clear();
  return copy;
}

}  // namespace

Items::Items(Code& code, int place, bool is_variable, bool is_nonlocal)
    : code_(code),
      place_(place),
      starts_(std::make_shared<Store>(code, Type::integer, INT_MAX)),
      heap_(std::make_shared<Store>(code, Type::float64, INT_MAX)),
      used_(code.variable("int", " = 0")) {
  starts_->is_variable = heap_->is_variable = is_variable;
  starts_->is_nonlocal = heap_->is_nonlocal = is_nonlocal;
}

void Items::reset(const Extent& length) {
  code_.line(used_, " = 0;");
  lengthen("0", length);
}

void Items::lengthen(const Text& from, const Extent& to) {
  starts_->reserve(to, from);
  code_.loop(Extent::varying(code_.let_int(text(to.code, " - ", from)), to.most),
             [&](const Text& i) {
               const Text position = code_.let_int(plus(from, i));
               starts_->set(position, "-1");
               set(position, {});
             });
}

void Items::set(const Text& i, const Value& given) {
  // Most lists are filled before they are read, and need not pay for items that may be NULL.
  if (given.kind == Value::Kind::null && !code_.hints.holds(place_, Fact::holds_null)) return;
  const bool is_new = !code_.hints.shape(place_).is_set;
  const Value value = prepared(code_, place_, given);
  if (widen(code_, place_, value) || is_new) throw Restart();
  const Extent size = sum_of(code_, size_of(place_, &value), Extent::of(1));
  const Text cursor = code_.variable("int");
  code_.line(cursor, " = ", starts_->get(i), ";");
  {
    const Code::Block has_record(code_, text("if (", cursor, " >= 0)"));
    code_.line("if (", heap_->get(cursor), " < ", size.code, ") ", cursor, " = -1;");
  }
  {
    const Code::Block needs_record(code_, text("if (", cursor, " < 0)"));
    code_.line(cursor, " = ", used_, ";");
    const Extent end = sum_of(code_, Extent::varying(code_.let_int(used_)), size);
    heap_->reserve(end, used_);
    heap_->set(cursor, size.code);
    starts_->set(i, cursor);
    code_.line(used_, " = ", end.code, ";");
  }
  code_.line("++", cursor, ";");
  write(place_, &value, cursor);
}

void Items::set_all(const Text& start, const Value& list) {
  if (has_like_items(list)) {
    return code_.loop(list.length,
                      [&](const Text& i) { set(plus(start, i), element_of(list, i)); });
  }
  const auto count = list.items ? list.length.known : static_cast<Index>(list.parts.size());
  for (Index i = 0; i < count; ++i) {
    const Code::Block block(code_, text("if (", i, " < ", list.length.code, ")"));
    set(plus(start, text(i)), part_of(code_, list, i));
  }
}

Extent Items::size_of(int place, const Value* value) {
  const Shape& shape = code_.hints.shape(place);
  if (shape.has_items) code_.refuse("a list of computed length holds another such list");
  Extent size = sum_of(code_, Extent::of(header_of(shape, {}).size()), room_for(shape, value));
  for (const auto& [key, child] : stored_children(code_, place, value)) {
    size = sum_of(code_, size, size_of(child_place(code_, place, key), child));
  }
  return size;
}

void Items::write(int place, const Value* value, const Text& cursor) {
  const Shape& shape = code_.hints.shape(place);
  for (const Text& number : header_of(shape, value == nullptr ? Value() : *value)) {
    heap_->set(cursor, text("(", number, ")"));
    code_.line("++", cursor, ";");
  }
  if (shape.kind == Value::Kind::numbers && value != nullptr) {
    const Value contents = contents_of(code_, shape, *value);
    code_.loop(contents.length,
               [&](const Text& i) { heap_->set(plus(cursor, i), contents.at(i)); });
  }
  code_.line(cursor, " += ", room_for(shape, value).code, ";");
  for (const auto& [key, child] : stored_children(code_, place, value)) {
    write(child_place(code_, place, key), child, cursor);
  }
}

Value Items::read(int place, const Value& heap, Text& cursor) {
  const auto take = [&](const Text& count) {
    return std::exchange(cursor, code_.let_int(plus(cursor, count)));
  };
  const auto contents = [&](const Extent& length) {
    const Type type = code_.hints.shape(place).type;
    return lazy(code_, type, length, {&heap}, 1,
                [=, &code = code_, start = take(length.code)](const Text& i) {
                  return code.let(type,
                                  text("(", about(type).c_name, ")", heap.at(plus(start, i))));
                });
  };
  return restored(
      code_, place,
      {[&] { return code_.let_int("(int)" + heap.at(take("1"))); }, contents,
       [&](const Text& key) { return read(child_place(code_, place, key), heap, cursor); }});
}

Value Items::view(const Extent& length) {
  const Extent any = Extent::varying(used_);
  const Value starts = starts_->view(any);
  const Value heap = heap_->view(any);
  Value list = item_list(place_, length, [self = shared_from_this(), starts, heap](const Text& i) {
    Code& code = self->code_;
    const Text start = starts.at(i);
    if (!code.hints.holds(self->place_, Fact::holds_null)) {
      code.require_or_learn(start + " >= 0", self->place_, Fact::holds_null);
    }
    Text cursor = code.let_int(plus(start, "1"));
    return self->read(self->place_, heap, cursor);
  });
  list.reads = heap.reads;
  return list;
}

void Items::change() {
  starts_->change();
  heap_->change();
}

Value copy_of_list(Code& code, const Value& list) {
  if (list.reads.empty()) return list;
  if (list.items) return copy_of_items(code, list);
  Value copy = list;
  for (Value& part : copy.parts) part = snapshot(code, part);
  copy.reads.clear();
  return copy;
}

}  // namespace gpufuse::translate
