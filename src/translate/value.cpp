#include "translate/value.h"

#include <cstdio>

namespace gpufuse::translate {

Text Value::at(const Text& i) const {
  const std::optional<Index> position = known ? literal_index(i) : std::nullopt;
  if (position && *position < length.known) return literal((*known)[*position], type);
  return (*element)(i);
}

Text Value::at(const Text& row, const Text& col) const {
  return cell ? (*cell)(row, col) : at(plus(row, times(col, layout.rows.code)));
}

Text literal(double number, Type type) {
  if (std::isnan(number)) {
    const bool is_na = static_cast<std::uint32_t>(same_bits<std::uint64_t>(number)) == 1954;
    return is_na || type != Type::float64 ? about(type).na : "GF_NAN";
  }
  if (std::isinf(number)) return number > 0 ? "GF_INF" : "(-GF_INF)";
  if (type != Type::float64) number += 0.0;  // an integer zero has no sign
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.17g", number);
  Text code = digits;
  if (type == Type::float64 && code.find_first_of(".e") == Text::npos) code += ".0";
  return std::signbit(number) ? text("(", code, ")") : code;
}

std::optional<Index> literal_index(const Text& code) {
  if (code.empty() || code.find_first_not_of("0123456789") != Text::npos) return std::nullopt;
  return std::stoll(code);
}

Text plus(const Text& a, const Text& b) {
  const std::optional<Index> x = literal_index(a);
  const std::optional<Index> y = literal_index(b);
  if (x && y) return text(*x + *y);
  return a == "0" ? b : b == "0" ? a : text("(", a, " + ", b, ")");
}

Text times(const Text& a, const Text& b) {
  const std::optional<Index> x = literal_index(a);
  const std::optional<Index> y = literal_index(b);
  if (x && y) return text(*x * *y);
  if (a == "0" || b == "0") return "0";
  return a == "1" ? b : b == "1" ? a : text("(", a, " * ", b, ")");
}

Value single(Type type, const Text& code) {
  Value value;
  value.kind = Value::Kind::numbers;
  value.type = type;
  value.length = Extent::of(1);
  value.element = std::make_shared<Element>([code](const Text&) { return code; });
  return value;
}

Value number(double value, Type type) {
  if (type != Type::float64) value = std::isnan(value) ? na_real() : value + 0.0;
  Value result = single(type, literal(value, type));
  result.known = std::make_shared<std::vector<double>>(1, value);
  result.positive = value >= 1;
  result.never_na = type == Type::integer && !std::isnan(value);
  return result;
}

Value truth(bool value) { return number(value ? 1 : 0, Type::logical); }

Value element_of(const Value& x, const Text& i) {
  if (x.items) return x.items->at(i);
  Value element = single(x.type, x.at(i));
  if (x.is_coded()) {
    element.layout.classes = x.layout.classes;
    element.layout.levels = x.layout.levels;
    element.layout.level_count = x.layout.level_count;
  }
  element.at_most = x.at_most;
  element.runtime_type = x.runtime_type;
  element.positive = x.positive;
  return element;
}

Value length_value(const Extent& length) {
  Value value =
      length.known >= 0 ? number(length.known, Type::integer) : single(Type::integer, length.code);
  value.extent = length;
  return value;
}

Value empty_vector(Type type) {
  Value value = single(type, about(type).na);
  value.length = Extent::of(0);
  value.known = std::make_shared<std::vector<double>>();
  return value;
}

Value string_value(std::vector<Text> strings) {
  Value value;
  value.kind = Value::Kind::strings;
  value.length = Extent::of(strings.size());
  value.strings = std::move(strings);
  return value;
}

Value list_value(std::vector<Value> parts, Labels names) {
  Value value;
  value.kind = Value::Kind::list;
  value.length = Extent::of(parts.size());
  value.layout.names = std::move(names);
  for (const Value& part : parts) {
    value.reads.insert(value.reads.end(), part.reads.begin(), part.reads.end());
  }
  value.parts = std::move(parts);
  return value;
}

Value function_value(Function function) {
  Value value;
  value.kind = Value::Kind::function;
  value.length = Extent::of(1);
  value.function = std::move(function);
  return value;
}

Value forced(const Value& value) { return value.compute ? forced((*value.compute)()) : value; }

Value unclassed(Value value) {
  if (value.is_coded()) {
    // To R the captured object is not these numbers.
    value.object = value.origin.object = -1;
  }
  Layout& layout = value.layout;
  layout.classes.clear();
  layout.extra.clear();
  layout.levels = {};
  layout.level_count = {};
  layout.captured = -1;
  return value;
}

int captured_object(const Value& value) {
  if (value.object >= 0) return value.object;
  return !value.id.empty() && value.id == value.origin.id ? value.origin.object : -1;
}

Text null_state_of(const Value& value) {
  if (!value.maybe_null) return value.kind == Value::Kind::null ? "1" : "0";
  return value.null_state.empty() ? text("(", value.length.code, " == 0 ? 2 : 0)")
                                  : value.null_state;
}

Origin origin_of(const Value& value) {
  return value.known ? Origin{value.known, -1, "", true} : value.origin;
}

Value without_attributes(Value value) {
  value.layout = {};
  value.cell = nullptr;
  return value;
}

Value as_matrix(Value value, const Extent& rows, const Extent& cols) {
  value = without_attributes(std::move(value));
  value.layout.is_matrix = "1";
  value.layout.rows = rows;
  value.layout.cols = cols;
  return value;
}

}  // namespace gpufuse::translate
