// widen(), which shape.h declares.
#include "translate/codes.h"
#include "translate/labels.h"
#include "translate/lists.h"
#include "translate/shape.h"

namespace gpufuse::translate {
namespace {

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
  shape.strings = value.strings;
  shape.parts = static_cast<Index>(value.parts.size());
  shape.has_items = value.items != nullptr;
  Layout& layout = shape.layout = value.layout;
  layout.rows = abstracted(layout.rows);
  layout.cols = value.is_frame() ? Extent() : abstracted(layout.cols);
  layout.level_count = abstracted(layout.level_count);
  for (Side& side : layout.sides) side.extent = abstracted(side.extent);
  if (!literal_index(layout.is_matrix)) layout.is_matrix = "";
  for (auto& attribute : layout.extra) attribute.second = nullptr;
  layout.captured = -1;
  for (Labels* labels : {&layout.names, &layout.row_names, &layout.col_names, &layout.levels}) {
    labels->computed = nullptr;
  }
  for (Side& side : layout.sides) side.labels.computed = nullptr;
  return shape;
}

bool is_text(const Shape& shape) {
  return shape.kind == Value::Kind::strings || shape.layout.inherits(kTextClass);
}

bool starts_with(const Labels& longer, const Labels& shorter) {
  return longer.known && shorter.known &&
         std::equal(shorter.known->begin(), shorter.known->end(), longer.known->begin());
}

// The names that two values have on the paths where they are vectors.
Labels common_vector_names(const Layout& a, const Layout& b) {
  const auto own = [](const Layout& x) {
    return x.names.of_vector ? Labels{x.names.of_vector} : x.names;
  };
  if (a.is_matrix == "1" || b.is_matrix == "1") return own(a.is_matrix == "1" ? b : a);
  return own(a) == own(b) ? own(a) : Labels::uncertain();
}

class Widening {
 public:
  Widening(Code& code, Shape& shape) : code_(code), shape_(shape) {}

  bool cover(Shape other) {
    const auto either_is = [&](Value::Kind kind) {
      return shape_.kind == kind || other.kind == kind;
    };
    if (either_is(Value::Kind::list)) {
      cover_list(other);
    } else if (either_is(Value::Kind::strings) && shape_.kind == other.kind &&
               shape_.strings == other.strings) {
      cover(shape_.layout.names, other.layout.names);
    } else {
      if (is_text(shape_) || is_text(other)) share_levels(other);
      cover_numbers(other);
    }
    set(shape_.maybe_null, shape_.maybe_null || other.maybe_null);
    cover(shape_.length, other.length);
    return changed_;
  }

 private:
  template <typename T>
  void set(T& field, const T& value) {
    changed_ |= !(field == value);
    field = value;
  }

  [[noreturn]] void refuse(const char* what, const char* cure = "") const {
    code_.refuse(text(what, " depends on the path that the code takes"), cure);
  }

  void cover(Labels& labels, const Labels& other) {
    if (!(labels == other)) set(labels, Labels::uncertain());
  }

  // The first widening keeps a bound on the length. The second drops it, since a vector that grows
  // in a loop would otherwise restart the translation for ever.
  void cover(Extent& extent, const Extent& other) {
    if (extent.code.empty() ? other.most <= extent.most : extent == other) return;
    extent = Extent::varying("", extent.code.empty() ? INT_MAX : std::max(extent.most, other.most));
    changed_ = true;
  }

  void cover_matrix(Layout& layout, const Layout& other) {
    if (layout.is_matrix == "0" && other.is_matrix != "0") {
      layout.is_matrix = "";
      layout.rows = other.rows;
      layout.cols = other.cols;
      layout.row_names = other.row_names;
      layout.col_names = other.col_names;
      changed_ = true;
    }
    if (layout.is_matrix != other.is_matrix) set(layout.is_matrix, Text());
    if (other.is_matrix == "0") return;
    cover(layout.rows, other.rows);
    cover(layout.cols, other.cols);
    cover(layout.row_names, other.row_names);
    cover(layout.col_names, other.col_names);
  }

  void cover_class(Layout& layout, const Layout& other) {
    if (layout.classes == other.classes && layout.sides.size() == other.sides.size() &&
        !other.maybe_table)
      return;
    if (layout.sides.size() > 1 || other.sides.size() > 1) {
      refuse("the number of dimensions", "start the variable as an array");
    }
    for (const Layout* one : {static_cast<const Layout*>(&layout), &other}) {
      if (!one->classes.empty() && !one->inherits("table") && !one->inherits("logLik")) {
        refuse("the class of a value", "use as.numeric() or as.integer() on it");
      }
    }
    changed_ |= !layout.classes.empty() || !layout.sides.empty() || !layout.maybe_table;
    layout.classes.clear();
    layout.sides.clear();
    layout.maybe_table = true;
  }

  // Keeps the attributes that both have. True if the two had the same.
  bool cover_extra(Layout& layout, const Layout& other) {
    auto& extra = layout.extra;
    const auto kept = std::remove_if(extra.begin(), extra.end(), [&](const auto& own) {
      return std::none_of(other.extra.begin(), other.extra.end(),
                          [&](const auto& found) { return found.first == own.first; });
    });
    const bool loses = kept != extra.end();
    extra.erase(kept, extra.end());
    changed_ |= loses;
    return !loses && extra.size() == other.extra.size();
  }

  void cover_numbers(const Shape& other) {
    set(shape_.kind, std::max(shape_.kind, other.kind));
    set(shape_.mixed, shape_.mixed || other.mixed || shape_.type != other.type);
    set(shape_.type, std::max(shape_.type, other.type));
    set(shape_.never_na, shape_.never_na && other.never_na);
    Layout& layout = shape_.layout;
    cover_class(layout, other.layout);
    const Labels of_vector = common_vector_names(layout, other.layout);
    cover_matrix(layout, other.layout);
    cover_extra(layout, other.layout);
    const bool had_names = layout.names.of_vector != nullptr;
    cover(layout.names, other.layout.names);
    if (layout.names.unknown) layout.names.of_vector = of_vector.known;
    changed_ |= had_names && !of_vector.known;
    cover(layout.side_names, other.layout.side_names);
    cover(layout.levels, other.layout.levels);
    cover(layout.level_count, other.layout.level_count);
    for (std::size_t k = 0; k < layout.sides.size(); ++k) {
      cover(layout.sides[k].extent, other.layout.sides[k].extent);
      cover(layout.sides[k].labels, other.layout.sides[k].labels);
    }
  }

  // Text that differs between paths is held as codes for all that it may be.
  void share_levels(Shape& other) {
    if (shape_.layout.levels.unknown && other.layout.levels.unknown) return;
    std::vector<Text> levels;
    for (const Shape* one : {&shape_, &other}) {
      if (!is_text(*one) && one->kind != Value::Kind::null) refuse("whether a value is text");
      if (one->layout.levels.unknown) refuse("text with this many different values");
      add_levels(levels, one->layout.levels.known ? *one->layout.levels.known : one->strings);
    }
    const Labels all = Labels::of(levels);
    changed_ |= !(shape_.layout.levels == all);
    for (Shape* one : {&shape_, &other}) {
      one->kind = Value::Kind::numbers;
      one->type = Type::integer;
      one->strings.clear();
      one->layout.classes = {kTextClass};
      one->layout.levels = all;
      one->layout.level_count = Extent::of(levels.size());
    }
  }

  void cover_list(const Shape& other) {
    if (other.kind == Value::Kind::null) return;
    if (shape_.kind == Value::Kind::null) {
      const Shape before = std::exchange(shape_, other);
      shape_.is_skipped = before.is_skipped;
      shape_.length = before.length;
      shape_.maybe_null = changed_ = true;
    }
    if (shape_.kind != other.kind) refuse("whether a value is a list");
    Layout& layout = shape_.layout;
    if (layout.classes != other.layout.classes || !cover_extra(layout, other.layout))
      refuse("the class of a list");
    cover_matrix(layout, other.layout);
    const bool grows = other.parts > shape_.parts;
    const Shape& shorter = grows ? shape_ : other;
    const Shape& longer = grows ? other : shape_;
    const bool are_unnamed = layout.names.none() && other.layout.names.none();
    if (shape_.has_items || other.has_items ||
        (are_unnamed && shorter.parts > 0 && shorter.parts != longer.parts)) {
      set(shape_.has_items, true);
      shape_.parts = 0;
      cover(layout.names, other.layout.names);
    } else if (are_unnamed || shorter.parts == 0 ||
               starts_with(longer.layout.names, shorter.layout.names)) {
      set(layout.names, longer.layout.names);
      set(shape_.parts, longer.parts);
    } else {
      refuse("which names a list has", "give it all its elements at the start");
    }
  }

  Code& code_;
  Shape& shape_;
  bool changed_ = false;
};

}  // namespace

bool widen(Code& code, int place, const Value& value) {
  if (value.kind == Value::Kind::function) code.refuse("a function is chosen while the code runs");
  if (has_computed_text(value)) levels_of(code, value);
  Shape& shape = code.hints.shape(place);
  const bool is_new = !shape.is_set;
  bool changed = false;
  if (is_new) {
    const bool is_skipped = shape.is_skipped;
    shape = shape_of(value);
    shape.is_skipped = is_skipped;
  } else {
    changed = Widening(code, shape).cover(shape_of(value));
  }
  for (const auto& [key, child] : stored_children(code, place, &value)) {
    if (child == nullptr) continue;
    const int inner = child_place(code, place, key);
    changed |= !is_new && !code.hints.shape(inner).is_set;
    changed |= widen(code, inner, *child);
  }
  return changed;
}

}  // namespace gpufuse::translate
