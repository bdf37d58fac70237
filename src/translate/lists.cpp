// Lists and data frames. Their lengths and names are known while translating.
#include "translate/selection.h"

namespace gpufuse::translate {
namespace {

Value column_rows(Code& code, const Value& column, const ValuePtr& rows) {
  const Value values = numbers(code, column);
  if (values.maybe_matrix()) code.refuse("the column is a matrix");
  return vector_part(code, values, {rows}, true);
}

// Where a name or a number is in a list, or -1.
Index position_in_list(Translator& translator, const Value& list, const Value& key) {
  const Labels& names = list.layout.names;
  if (key.strings.size() == 1) {
    if (names.unknown) translator.code.refuse("the list is too long to search by name");
    return names.find(key.strings[0]);
  }
  const double position = translator.constant(key, "the position in a list");
  if (!(position >= 1) || key.type == Type::logical)
    translator.code.refuse("the subscript is not positive");
  return position < list.length.known + 1 ? static_cast<Index>(position) - 1 : -1;
}

Value list_part(Translator& translator, const Value& list, const Value& key) {
  const Index position = position_in_list(translator, list, key);
  if (position < 0) translator.code.refuse("the list has no such element");
  return translator.part(list, position);
}

Value list(Call& call) {
  const std::vector<Text> tags = call.dot_names();
  const bool named =
      std::any_of(tags.begin(), tags.end(), [](const Text& tag) { return !tag.empty(); });
  return list_value(call.dot_values(), named ? Labels::of(tags) : Labels());
}

Value as_list(Call& call) {
  Value x = call.value("x");
  if (x.kind == Value::Kind::list) {
    x.layout.is_matrix = "0";
    return x;
  }
  return list_value(elements_of(call.translator, numbers(call.code, x)), x.layout.names);
}

// An element of a list, as a variable inside with(). A captured one is not looked at until it is
// read, since it may be text or a factor. Such a column of frame[i, ] becomes a missing argument.
PromisePtr variable_of(Translator& translator, const Value& list, Index i) {
  if (list.object < 0) return Promise::of(list.parts[i]);
  const int object = translator.captures.element(list.object, i);
  if (list.parts.empty()) return Promise::of_captured(object);
  const bool is_numbers = translator.captures.object(object).kind == Object::Kind::numbers;
  return is_numbers ? Promise::of(translator.part(list, i)) : nullptr;
}

Value with(Call& call) {
  Code& code = call.code;
  const Syntax* syntax = code.syntax;
  const PromisePtr body = call.promise("expr");
  if (!body || syntax->parts.empty() || body->syntax != &syntax->parts.back()) {
    code.refuse("the expression must come last, written out");
  }
  const Value data = snapshot(code, call.value("data"));
  const Labels& names = data.layout.names;
  if (data.kind != Value::Kind::list || !names.known) code.refuse("it needs a list with names");
  ArgumentList variables;
  for (Index i = 0; i < data.length.known; ++i) {
    const Text& name = (*names.known)[i];
    if (name.empty() || name == "...") continue;
    variables.push_back({name, variable_of(call.translator, data, i)});
  }
  Frame& frame = *body->frame;
  return call.translator.call(
      {"", syntax, &frame, frame.function.object, frame.function.from_library}, variables,
      call.caller);
}

const Builtins kBuiltins = {
    {"list", "...", list},
    {".lazy_list", "...", list},
    {"as.list", "x", as_list},
    {"with", "data expr", with},
    {"unlist", "x", [](Call& call) { return unlisted(call.translator, call.value("x")); }},
};

}  // namespace

Value Translator::part(const Value& list, Index i) {
  if (list.object < 0) return list.parts[i];
  Value value = captures.value(code, captures.element(list.object, i));
  for (const Value& rows : list.parts)
    value = column_rows(code, value, std::make_shared<Value>(rows));
  return value;
}

std::vector<Value> Translator::parts(const Value& list) {
  std::vector<Value> values(list.length.known);
  for (Index i = 0; i < list.length.known; ++i) values[i] = part(list, i);
  return values;
}

ArgumentList Translator::as_arguments(const Value& list) {
  ArgumentList arguments(list.length.known);
  for (Index i = 0; i < list.length.known; ++i)
    arguments[i] = {list.layout.names.at(i), Promise::of(part(list, i))};
  return arguments;
}

std::vector<Value> elements_of(Translator& translator, const Value& x) {
  Code& code = translator.code;
  if (x.length.known < 0 || x.length.known > kShort) {
    code.refuse(text("a list must have a fixed length of at most ", kShort));
  }
  if (x.kind == Value::Kind::list) return translator.parts(x);
  std::vector<Value> elements(x.length.known);
  for (Index i = 0; i < x.length.known; ++i) {
    elements[i] = x.known ? number((*x.known)[i], x.type) : element_of(numbers(code, x), text(i));
  }
  return elements;
}

Value list_subscript(Translator& translator, const Value& list, const Value& key) {
  const bool lacks_name = key.strings.size() == 1 && position_in_list(translator, list, key) < 0;
  return lacks_name ? Value() : list_part(translator, list, key);
}

Value frame_part(Call& call, Value frame, const std::vector<ValuePtr>& subscripts) {
  Code& code = call.code;
  if (!frame.maybe_matrix() || subscripts.size() != 2 || call.has("drop") ||
      call.translator.captures.object(frame.object).name != "data.frame") {
    code.refuse("a list can be read only with `$` and `[[`, and a data frame by rows or a column");
  }
  if (subscripts[1] || frame.length.known == 1) {
    const Value key = subscripts[1] ? *subscripts[1] : number(1);
    return column_rows(code, list_part(call.translator, frame, key), subscripts[0]);
  }
  if (!subscripts[0]) return frame;
  const Value rows = stored_if_costly(code, snapshot(code, numbers(code, *subscripts[0])));
  frame.layout.rows = select(code, &rows, frame.layout.rows, {}, Bounds::loose).length();
  frame.parts.push_back(rows);
  return frame;
}

Value with_part(Translator& translator, const Value& list, const Value& key, const Value& value) {
  Code& code = translator.code;
  if (value.kind == Value::Kind::null) code.refuse("elements of a list cannot be removed");
  if (list.maybe_matrix()) code.refuse("a data frame cannot be changed");
  const Index position = position_in_list(translator, list, key);
  std::vector<Value> parts = translator.parts(list);
  Labels names = list.layout.names;
  if (position >= 0) {
    parts[position] = value;
    return list_value(std::move(parts), names);
  }
  if (key.strings.size() != 1) code.refuse("a list can grow only by name");
  std::vector<Text> longer = names.known ? *names.known : std::vector<Text>(parts.size());
  longer.push_back(key.strings[0]);
  parts.push_back(value);
  return list_value(std::move(parts), Labels::of(std::move(longer)));
}

Value unlisted(Translator& translator, const Value& list) {
  if (list.kind != Value::Kind::list) return list;
  if (list.layout.names.unknown) translator.code.refuse("the list is too long");
  std::vector<Value> parts = translator.parts(list);
  const Labels& names = list.layout.names;
  return concatenated(translator.code, parts,
                      names.known ? *names.known : std::vector<Text>(parts.size()));
}

Value dollar(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  check_form(translator.code, call, 2, 2);
  Value list = translator.evaluate(call.parts[1], frame);
  if (list.kind == Value::Kind::null) return list;
  if (list.kind != Value::Kind::list) translator.code.refuse("it needs a list");
  const Text& name = call.parts[2].name;
  const Index position = position_in_list(translator, list, string_value({name}));
  if (position >= 0) return translator.part(list, position);
  std::vector<Index> starts;
  for (Index i = 0; list.layout.names.known && i < list.length.known; ++i) {
    if ((*list.layout.names.known)[i].rfind(name, 0) == 0) starts.push_back(i);
  }
  if (list.maybe_matrix()) translator.code.refuse("the data frame has no such column");
  return starts.size() == 1 ? translator.part(list, starts[0]) : Value();
}

}  // namespace gpufuse::translate
