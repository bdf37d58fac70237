#include "translate/shape.h"

#include "translate/codes.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

Text attribute_key(const Text& name) { return "@" + name; }

bool is_stored(Code& code, int place) {
  return !code.hints.shape(place).is_skipped || code.hints.holds(place, Fact::is_read);
}

// Calls `visit` on each number of a header, as it stands in `value`.
template <typename Visit>
void visit_header(const Shape& shape, Value& value, Visit visit) {
  const auto extent = [&](const Extent& common, Extent& own) {
    if (common.code.empty()) visit(own.code);
  };
  const Layout& layout = shape.layout;
  extent(shape.length, value.length);
  extent(layout.rows, value.layout.rows);
  extent(layout.cols, value.layout.cols);
  if (layout.is_matrix.empty()) visit(value.layout.is_matrix);
  if (shape.mixed) visit(value.runtime_type);
  if (shape.maybe_null) visit(value.null_state);
  extent(layout.level_count, value.layout.level_count);
  for (std::size_t k = 0; k < layout.sides.size(); ++k) {
    extent(layout.sides[k].extent, value.layout.sides[k].extent);
  }
}

Value restored_child(Code& code, int place, const Text& key, const Reader& reader) {
  const int inner = child_place(code, place, key);
  if (is_stored(code, inner) && code.hints.shape(inner).is_set) return reader.child(key);
  return deferred(code, [&code, inner] {
    code.hints.need(inner, Fact::is_read);
    // An assignment later in a loop will give it a Shape, and restart the translation.
    code.require("0", "the list has no such element");
    return number(na_real());
  });
}

}  // namespace

int child_place(Code& code, int place, const Text& key) {
  return code.hints.place(place, nullptr, key);
}

std::vector<std::pair<Text, const Value*>> stored_children(Code& code, int place,
                                                           const Value* value) {
  const Shape& shape = code.hints.shape(place);
  std::vector<std::pair<Text, const Value*>> children;
  const auto add = [&](const Text& key, const Value* child) {
    if (is_stored(code, child_place(code, place, key))) children.emplace_back(key, child);
  };
  const Index given = value == nullptr ? 0 : static_cast<Index>(value->parts.size());
  for (Index i = 0; i < shape.parts; ++i) add(text(i), i < given ? &value->parts[i] : nullptr);
  for (const auto& [name, unused] : shape.layout.extra) {
    add(attribute_key(name), value == nullptr ? nullptr : value->layout.attribute(name).get());
  }
  return children;
}

Value prepared(Code& code, int place, Value value) {
  const auto prepare = [&](const Text& key, const Value& child) {
    const int inner = child_place(code, place, key);
    Shape& shape = code.hints.shape(inner);
    if (!shape.is_skipped && (child.compute || child.kind == Value::Kind::function)) {
      shape.is_skipped = true;
      if (shape.is_set) throw Restart();
    }
    return is_stored(code, inner) ? prepared(code, inner, forced(child)) : child;
  };
  for (auto& [name, attribute] : value.layout.extra) {
    attribute = std::make_shared<Value>(prepare(attribute_key(name), *attribute));
  }
  if (value.kind != Value::Kind::list || code.hints.shape(place).has_items ||
      has_like_items(value)) {
    return value;
  }
  if (value.items) value = opened(code, value);
  std::vector<Value> parts;
  for (const Value& part : value.parts) parts.push_back(prepare(text(parts.size()), part));
  value.reads = list_value(parts, {}).reads;
  value.parts = std::move(parts);
  return value;
}

std::vector<Text> header_of(const Shape& shape, Value value) {
  value.runtime_type = value.runtime_type_code();
  value.null_state = null_state_of(value);
  value.layout.sides.resize(shape.layout.sides.size());
  std::vector<Text> header;
  visit_header(shape, value, [&](const Text& number) { header.push_back(number); });
  return header;
}

Value contents_of(Code& code, const Shape& shape, const Value& value) {
  const bool recodes =
      shape.layout.inherits(kTextClass) && shape.layout.levels.known && value.is_text();
  return converted(code,
                   recodes ? recoded(code, value, *shape.layout.levels.known) : unclassed(value),
                   shape.type);
}

Value restored(Code& code, int place, const Reader& reader) {
  const Shape& shape = code.hints.shape(place);
  Value about;
  about.length = shape.length;
  about.layout = shape.layout;
  visit_header(shape, about, [&](Text& number) { number = reader.next_in_header(); });
  if (shape.kind == Value::Kind::null) return {};
  Value value;
  if (shape.kind == Value::Kind::strings) {
    value = string_value(shape.strings);
  } else if (shape.kind == Value::Kind::numbers || shape.has_items) {
    value = reader.contents(about.length);
  } else {
    std::vector<Value> parts;
    for (Index i = 0; i < shape.parts; ++i) {
      Value& part = parts.emplace_back(restored_child(code, place, text(i), reader));
      // Columns are known to be equally long if they share one Extent.
      const bool is_column =
          shape.layout.is_matrix == "1" && shape.length.invariant && !part.maybe_matrix();
      if (is_column && part.kind == Value::Kind::numbers && !part.length.invariant &&
          !about.layout.rows.invariant) {
        part.length = about.layout.rows;
      }
    }
    value = list_value(std::move(parts), {});
    value.length = about.length;
  }
  value.layout = about.layout;
  if (value.is_frame()) value.layout.cols = value.length;
  for (auto& [name, attribute] : value.layout.extra) {
    attribute = std::make_shared<Value>(
        snapshot(code, restored_child(code, place, attribute_key(name), reader)));
  }
  value.runtime_type = about.runtime_type;
  value.null_state = about.null_state;
  value.maybe_null = shape.maybe_null;
  value.never_na = shape.never_na;
  return value;
}

}  // namespace gpufuse::translate
