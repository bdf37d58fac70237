// Slot, which store.h declares.
#include "translate/store.h"

namespace gpufuse::translate {
namespace {

// A vector this short that is assigned into by a computed subscript is usually meant to grow.
constexpr Index kSeedLength = 2;

Extent abstracted(const Extent& extent) {
  return extent.invariant ? extent : Extent::varying("", extent.most);
}

Shape shape_of(const Value& value) {
  Shape shape;
  shape.is_set = true;
  shape.kind = value.kind;
  shape.type = value.type;
  shape.mixed = !value.runtime_type.empty();
  shape.never_na = value.never_na;
  shape.maybe_null = value.maybe_null || value.kind == Value::Kind::null;
  shape.length = abstracted(value.length);
  shape.layout = value.layout;
  shape.layout.rows = abstracted(value.layout.rows);
  shape.layout.cols = abstracted(value.layout.cols);
  if (!literal_index(value.layout.is_matrix)) shape.layout.is_matrix = "";
  shape.strings = value.strings;
  return shape;
}

class Widening {
 public:
  template <typename T>
  void set(T& field, const T& value) {
    changed |= !(field == value);
    field = value;
  }
  void cover(Labels& labels, const Labels& other) {
    if (!(labels == other)) set(labels, Labels::uncertain());
  }
  // The first widening keeps a bound on the length. The second drops it, since a vector that grows
  // in a loop would otherwise restart the translation for ever.
  void cover(Extent& extent, const Extent& other) {
    if (extent.code.empty() ? other.most <= extent.most : extent == other) return;
    extent = Extent::varying("", extent.code.empty() ? INT_MAX : std::max(extent.most, other.most));
    changed = true;
  }
  void cover(Layout& layout, const Layout& other) {
    if (layout.is_matrix == "0" && other.is_matrix != "0") {
      layout = {"", other.rows, other.cols, layout.names, other.row_names, other.col_names};
      changed = true;
    }
    if (layout.is_matrix != other.is_matrix) set(layout.is_matrix, Text());
    cover(layout.names, other.names);
    if (other.is_matrix == "0") return;
    cover(layout.rows, other.rows);
    cover(layout.cols, other.cols);
    cover(layout.row_names, other.row_names);
    cover(layout.col_names, other.col_names);
  }

  bool changed = false;
};

bool holds_numbers(Value::Kind kind) {
  return kind == Value::Kind::null || kind == Value::Kind::numbers;
}

}  // namespace

Slot::Slot(Code& code, int place, bool is_nonlocal)
    : code_(code), place_(place), is_nonlocal_(is_nonlocal), shape_(code.hints.shape(place)) {}

void Slot::admit(const Value& value) {
  if (value.kind == Value::Kind::function) code_.refuse("a function is chosen while the code runs");
  if (value.kind == Value::Kind::list && value.object >= 0) {
    code_.refuse("a captured list is chosen or changed while the code runs");
  }
  const Shape other = shape_of(value);
  if (!shape_.is_set) shape_ = other;
  if (!holds_numbers(shape_.kind) || !holds_numbers(other.kind)) {
    if (shape_.kind != other.kind || shape_.length != other.length ||
        shape_.strings != other.strings || !(shape_.layout.names == other.layout.names)) {
      code_.refuse("text, or the form of a list, depends on the path that the code takes");
    }
    return;
  }
  Widening widening;
  widening.set(shape_.kind, std::max(shape_.kind, other.kind));
  widening.set(shape_.mixed, shape_.mixed || other.mixed || shape_.type != other.type);
  widening.set(shape_.type, std::max(shape_.type, other.type));
  widening.set(shape_.maybe_null, shape_.maybe_null || other.maybe_null);
  widening.set(shape_.never_na, shape_.never_na && other.never_na);
  widening.cover(shape_.length, other.length);
  widening.cover(shape_.layout, other.layout);
  if (widening.changed) throw Restart();
}

void Slot::create() {
  if (store_) return;
  store_ = std::make_shared<Store>(code_, shape_.type, shape_.length.most);
  store_->is_variable = true;
  store_->is_nonlocal = is_nonlocal_;
  const auto variable_if = [&](bool varies) { return varies ? code_.variable("int", " = 0") : ""; };
  length_ = variable_if(shape_.length.code.empty());
  rows_ = variable_if(shape_.layout.rows.code.empty());
  cols_ = variable_if(shape_.layout.cols.code.empty());
  is_matrix_ = variable_if(shape_.layout.is_matrix.empty());
  runtime_type_ = variable_if(shape_.mixed);
}

Slot& Slot::part(Index i) {
  std::unique_ptr<Slot>& slot = parts_[i];
  if (!slot) {
    slot = std::make_unique<Slot>(code_, code_.hints.place(place_, nullptr, text(i)), is_nonlocal_);
  }
  return *slot;
}

void Slot::store(const Value& value) {
  admit(value);
  const bool reads_itself =
      std::count(value.reads.begin(), value.reads.end(), store_.get()) > 0 || !value.parts.empty();
  write(reads_itself ? snapshot(code_, value) : value);
}

void Slot::write(const Value& value) {
  admit(value);
  for (std::size_t i = 0; i < value.parts.size(); ++i) part(i).write(value.parts[i]);
  if (shape_.kind != Value::Kind::numbers) return;
  create();
  store_->fill(value);
  store_->change();
  const auto set = [&](const Text& variable, const Text& expression) {
    if (!variable.empty()) code_.line(variable, " = ", expression, ";");
  };
  set(length_, value.length.code);
  set(rows_, value.layout.rows.code);
  set(cols_, value.layout.cols.code);
  set(is_matrix_, value.layout.is_matrix);
  set(runtime_type_, value.runtime_type_code());
}

Extent Slot::current(const Extent& extent, const Text& variable) {
  return variable.empty() ? extent : Extent::varying(code_.let_int(variable), extent.most);
}

Value Slot::load() {
  if (shape_.kind == Value::Kind::null) return {};
  if (shape_.kind == Value::Kind::strings) return string_value(shape_.strings);
  if (shape_.kind == Value::Kind::list) {
    std::vector<Value> parts;
    for (Index i = 0; i < shape_.length.known; ++i) parts.push_back(part(i).load());
    return list_value(std::move(parts), shape_.layout.names);
  }
  create();
  Value value = store_->view(current(shape_.length, length_));
  value.maybe_null = shape_.maybe_null;
  value.never_na = shape_.never_na;
  value.layout = shape_.layout;
  value.layout.rows = current(shape_.layout.rows, rows_);
  value.layout.cols = current(shape_.layout.cols, cols_);
  if (!is_matrix_.empty()) value.layout.is_matrix = code_.let_int(is_matrix_);
  if (!runtime_type_.empty()) value.runtime_type = code_.let_int(runtime_type_);
  return value;
}

void Slot::change() {
  if (store_) store_->change();
  for (const auto& [i, slot] : parts_) slot->change();
}

Store& Slot::open_for(const Value& value) {
  if (shape_.kind == Value::Kind::null || value.type > shape_.type || shape_.never_na) {
    shape_.never_na = false;
    shape_.kind = Value::Kind::numbers;
    shape_.mixed |= value.type > shape_.type;
    shape_.type = std::max(shape_.type, value.type);
    throw Restart();
  }
  create();
  if (!runtime_type_.empty())
    code_.line(runtime_type_, " = max(", runtime_type_, ", ", value.runtime_type_code(), ");");
  store_->change();
  return *store_;
}

void Slot::extend(const Extent& length) {
  const Extent& now = shape_.length;
  if (length.most <= now.known || (now.invariant && length == now)) return;
  const bool grows = !now.invariant || length.known > now.most || now.most <= kSeedLength;
  if (!grows || shape_.layout.is_matrix != "0") {
    code_.require(text(length.code, " <= ", length_.empty() ? now.code : length_),
                  "an assignment is beyond the end of a vector");
    return;
  }
  if (length_.empty() || now.most < length.most || shape_.layout.names.known) {
    shape_.length = Extent::varying("");
    if (shape_.layout.names.known) shape_.layout.names = Labels::uncertain();
    throw Restart();
  }
  const Code::Block block(code_, text("if (", length.code, " > ", length_, ")"));
  store_->reserve(length, length_);
  const Code::Block loop(code_, text("for (; ", length_, " < ", length.code, "; ++", length_, ")"));
  store_->set(length_, about(shape_.type).na);
}

}  // namespace gpufuse::translate
