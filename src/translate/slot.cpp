#include "translate/slot.h"

#include "translate/lists.h"
#include "translate/shape.h"

namespace gpufuse::translate {
namespace {

// A vector this short that is assigned into by a computed subscript is usually meant to grow.
constexpr Index kSeedLength = 2;

// The elements of what may be a matrix, from R's order to row after row, or back.
Value reordered(Code& code, const Value& x, const Layout& layout, bool to_rows) {
  if (layout.is_matrix == "0") return x;
  const Text inner = (to_rows ? layout.cols : layout.rows).code;
  const Text outer = (to_rows ? layout.rows : layout.cols).code;
  Value result = rearranged(code, x, x.length, [=, &code](const Text& i) {
    const Text side = text("max(", inner, ", 1)");
    return x.at(code.let_int(text(layout.is_matrix, " ? ", i, " % ", side, " * ", outer, " + ", i,
                                  " / ", side, " : ", i)));
  });
  result.layout = x.layout;
  result.maybe_null = x.maybe_null;
  result.null_state = x.null_state;
  return result;
}

}  // namespace

Slot::Slot(Code& code, int place, bool is_nonlocal)
    : code_(code), place_(place), is_nonlocal_(is_nonlocal), shape_(code.hints.shape(place)) {}

void Slot::admit(const Value& value) {
  if (widen(code_, place_, value)) throw Restart();
}

void Slot::create() {
  if (std::exchange(is_created_, true)) return;
  if (shape_.kind == Value::Kind::numbers) {
    store_ = std::make_shared<Store>(code_, shape_.type, shape_.length.most);
    store_->is_variable = true;
    store_->is_nonlocal = is_nonlocal_;
  }
  if (shape_.has_items) {
    items_ =
        std::make_shared<Items>(code_, child_place(code_, place_, "items"), true, is_nonlocal_);
  }
  header_ = header_of(shape_, {});
  for (Text& variable : header_) variable = code_.variable("int", " = 0");
}

Slot& Slot::child(const Text& key) {
  std::unique_ptr<Slot>& slot = children_[key];
  if (!slot) slot = std::make_unique<Slot>(code_, child_place(code_, place_, key), is_nonlocal_);
  return *slot;
}

void Slot::store(const Value& given) {
  const Value value = prepared(code_, place_, given);
  admit(value);
  if (append(value)) return;
  const bool reads_itself = value.kind == Value::Kind::list ||
                            std::count(value.reads.begin(), value.reads.end(), store_.get()) > 0;
  const Value held = reads_itself ? snapshot(code_, value) : value;
  write(&held);
}

// x <- c(x, more)
bool Slot::append(const Value& value) {
  if (!value.tail || views_.count(value.head) == 0 || value.type != shape_.type ||
      !value.layout.is_plain())
    return false;
  if (value.tail_is_rows && !code_.hints.holds(place_, Fact::is_written)) {
    code_.hints.need(place_, Fact::grows_by_rows);
  }
  if (value.tail_is_rows != is_by_rows()) return false;
  const Value tail = snapshot(code_, *value.tail);
  store_->reserve(value.length, header_[0]);
  code_.loop(tail.length, [&](const Text& i) { store_->set(plus(header_[0], i), tail.at(i)); });
  write_header(value);
  change();
  return true;
}

// Without a value, as for a part that a list lacks on this path, it only makes reading safe.
void Slot::write(const Value* value) {
  if (!shape_.is_set) return;
  create();
  for (const auto& [key, part] : stored_children(code_, place_, value)) child(key).write(part);
  const Value nothing;
  const Value& held = value == nullptr ? nothing : *value;
  if (store_ && value == nullptr && shape_.length.invariant) store_->reserve(shape_.length);
  if (store_ && value != nullptr) {
    const Value contents = contents_of(code_, shape_, held);
    store_->fill(is_by_rows() ? reordered(code_, contents, held.layout, true) : contents);
  }
  if (items_) {
    items_->reset(value == nullptr && shape_.length.invariant ? shape_.length : held.length);
    if (held.kind == Value::Kind::list) items_->set_all("0", held);
  }
  write_header(held);
  change();
}

void Slot::write_header(const Value& value) {
  const std::vector<Text> numbers = header_of(shape_, value);
  for (std::size_t i = 0; i < numbers.size(); ++i) code_.line(header_[i], " = ", numbers[i], ";");
}

Value Slot::load() {
  if (!shape_.is_set) return {};
  create();
  auto next = header_.begin();
  Value value = restored(
      code_, place_,
      {[&] { return code_.let_int(*next++); },
       [&](const Extent& length) { return items_ ? items_->view(length) : store_->view(length); },
       [&](const Text& key) { return child(key).load(); }});
  if (is_by_rows()) value = reordered(code_, value, value.layout, false);
  if (!value.id.empty()) views_.insert(value.id);
  return value;
}

void Slot::change() {
  if (store_) store_->change();
  if (items_) items_->change();
  views_.clear();
  for (const auto& [key, slot] : children_) slot->change();
}

bool Slot::is_by_rows() const {
  return code_.hints.holds(place_, Fact::grows_by_rows) &&
         !code_.hints.holds(place_, Fact::is_written);
}

Store& Slot::open_for(const Value& value) {
  if (code_.hints.learn(place_, Fact::is_written) && code_.hints.holds(place_, Fact::grows_by_rows))
    throw Restart();
  if (shape_.kind == Value::Kind::null || value.type > shape_.type || shape_.never_na) {
    shape_.never_na = false;
    shape_.kind = Value::Kind::numbers;
    shape_.mixed |= value.type > shape_.type;
    shape_.type = std::max(shape_.type, value.type);
    throw Restart();
  }
  create();
  if (shape_.mixed || shape_.maybe_null) {
    Value now = load();
    now.runtime_type = text("max(", now.runtime_type_code(), ", ", value.runtime_type_code(), ")");
    now.maybe_null = false;
    write_header(now);
  }
  change();
  return *store_;
}

bool Slot::may_grow(const Extent& length) const {
  const Extent& now = shape_.length;
  return !now.invariant || length.known > now.most || now.most <= kSeedLength ||
         code_.hints.holds(place_, Fact::grows);
}

void Slot::extend(const Extent& length) {
  const Extent& now = shape_.length;
  if (length.most <= now.known || (now.invariant && length == now)) return;
  const Text fits = text(length.code, " <= ", now.invariant ? now.code : header_[0]);
  const Layout& layout = shape_.layout;
  if (layout.is_matrix != "0" || !layout.sides.empty() || layout.inherits("ts")) {
    return code_.require(fits, "an assignment is beyond the end of an array or a series");
  }
  if (!may_grow(length)) return code_.require_or_learn(fits, place_, Fact::grows);
  if (now.invariant || now.most < length.most || layout.names.known) {
    shape_.length = Extent::varying("");
    if (layout.names.known) shape_.layout.names = Labels::uncertain();
    throw Restart();
  }
  const Text& own = header_[0];
  const Code::Block block(code_, text("if (", length.code, " > ", own, ")"));
  store_->reserve(length, own);
  const Code::Block loop(code_, text("for (; ", own, " < ", length.code, "; ++", own, ")"));
  store_->set(own, about(shape_.type).na);
}

Slot* Slot::open_part(Index i) {
  const bool has_part =
      shape_.kind == Value::Kind::list && !shape_.has_items && i >= 0 && i < shape_.length.known;
  return has_part ? &child(text(i)) : nullptr;
}

void Slot::store_item(const Text& position, const Value& value) {
  Value list = load();
  if (!shape_.has_items) {
    // This restarts the translation.
    admit(indexed(code_, list.kind == Value::Kind::null ? list_value({}, {}) : list));
  }
  const std::optional<Index> literal = literal_index(position);
  const Extent reach = literal ? Extent::of(*literal + 1) : Extent::varying(plus(position, "1"));
  const Text fits = text(position, " < ", list.length.code);
  if (list.is_frame() || list.layout.names.known) {
    code_.require(fits, "a list with names grows at a computed position");
  } else if (reach.most > list.length.known && !may_grow(reach)) {
    code_.require_or_learn(fits, place_, Fact::grows);
  } else if (reach.most > list.length.known) {
    const Text before = list.length.code;
    list.length = Extent::varying(code_.let_int(text("max(", before, ", ", reach.code, ")")));
    list.maybe_null = false;
    admit(list);
    items_->lengthen(before, list.length);
    write_header(list);
  }
  items_->set(position, value);
  change();
}

}  // namespace gpufuse::translate
