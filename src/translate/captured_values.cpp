// The Values of captured objects.
#include "translate/arrays.h"
#include "translate/captures.h"
#include "translate/lists.h"

namespace gpufuse::translate {

Value Captures::value(Code& code, int i) {
  const Object& from = object(i);
  switch (from.kind) {
    case Object::Kind::null:
      return {};
    case Object::Kind::numbers:
      return with_attributes(code, numbers_value(code, i), i);
    case Object::Kind::strings:
      return with_attributes(code, string_value(from.strings), i);
    case Object::Kind::list:
      return list_of(code, i);
    case Object::Kind::closure:
    case Object::Kind::builtin:
      return function_value({from.name, from.syntax.get(), nullptr, i, from.from_library});
    default:
      code.refuse(text("it uses ", from.name));
  }
}

Value Captures::with_attributes(Code& code, Value value, int i) {
  const Object& from = object(i);
  std::vector<Side> sides;
  for (std::size_t k = 0; k < from.dim.size(); ++k) {
    sides.push_back({extent(from.dim[k]), k == 0   ? from.row_names
                                          : k == 1 ? from.col_names
                                                   : from.more_names[k - 2]});
  }
  value = with_sides(value, sides, from.side_names);
  Layout& layout = value.layout;
  layout.names = from.names;
  layout.classes = from.classes;
  layout.levels = from.levels;
  layout.level_count = from.levels.known ? Extent::of(from.level_count) : extent(from.level_count);
  layout.captured = i;
  const auto add = [&](const char* name) {
    layout.extra.emplace_back(
        name, std::make_shared<Value>(deferred(code, [=, &code] {
          return computed(code, "attr", {object_value(i), string_value({name})});
        })));
  };
  if (layout.inherits("ts")) add("tsp");
  if (from.name == "contrasts") add("contrasts");
  return value;
}

Value Captures::list_of(Code& code, int i) {
  Value list =
      item_list(code.hints.place(0, nullptr, text("captured", i)), Extent::of(object(i).length),
                [this, i, &code](const Text& position) {
                  const std::optional<Index> known = literal_index(position);
                  return known ? value(code, element(i, *known)) : computed_item(code, i, position);
                });
  list.object = i;
  list = with_attributes(code, list, i);
  if (list.is_frame()) list.layout.cols = list.length;
  if (!list.is_frame() && !list.layout.classes.empty()) check_methods(code, list.layout.classes, 0);
  return list;
}

// R packs like vectors end to end, so that an item is a view of one kernel argument.
Value Captures::computed_item(Code& code, int i, const Text& position) {
  const int packed = call(code, "packed_list", {object_value(i)});
  if (object(packed).kind != Object::Kind::list)
    return chosen_part(code, list_of(code, i), position);
  const Value values = value(code, element(packed, 0));
  const Value starts = value(code, element(packed, 1));
  const Value types = value(code, element(packed, 2));
  // Columns of other kinds have the type 0, and only a call that reads one gives up.
  const int first = element(i, static_cast<Index>(pin(element(packed, 3))) - 1);
  const bool is_ragged = starts.kind != Value::Kind::null;
  Extent length = extent(object(first).length);
  const Text start = is_ragged ? starts.at(position) : code.let_int(times(position, length.code));
  if (is_ragged) {
    length = Extent::varying(code.let_int(text(starts.at(plus(position, "1")), " - ", start)));
  }
  Value item = lazy(code, values.type, length, {&values}, 1,
                    [=](const Text& k) { return values.at(plus(start, k)); });
  if (types.kind != Value::Kind::null) {
    const Text rank = types.at(position);
    code.require(rank + " > 0", "a column at a computed position is not numbers");
    item.runtime_type =
        code.let_int(text(rank, " == 3 ? ", type_code(Type::float64), " : ", rank, " == 2 ? ",
                          type_code(Type::integer), " : ", type_code(Type::logical)));
  }
  return with_attributes(code, item, first);
}

Value Captures::computed(Code& code, const Text& function, const std::vector<Value>& arguments) {
  const int result = call(code, function, arguments);
  const Object& found = object(result);
  const bool is_number = found.kind == Object::Kind::numbers && found.length == 1 &&
                         found.dim.empty() && found.classes.empty() && found.names.none();
  // A TRUE or FALSE chooses the code. Other numbers are kernel arguments.
  return is_number && found.type == Type::logical ? number(pin(result), found.type)
                                                  : value(code, result);
}

void Captures::check_methods(Code& code, const std::vector<Text>& classes, int closure) {
  const Value found = computed(code, "own_method", {string_value(classes), object_value(closure)});
  if (found.strings.empty()) return;
  code.refuse(
      text("an object of class ", classes[0], " has its own method for `", found.strings[0], "`"),
      "use unclass() on it outside the function");
}

}  // namespace gpufuse::translate
