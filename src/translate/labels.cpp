#include "translate/labels.h"

#include "translate/accumulator.h"
#include "translate/codes.h"

namespace gpufuse::translate {
namespace {

constexpr const char* kUnknown = "the names are not known before the function runs";

// The number that R writes as this text, or NaN.
double number_written_as(const Text& label) {
  const double value = std::strtod(label.c_str(), nullptr);
  std::ostringstream written;
  written.precision(std::numeric_limits<double>::digits10);
  written << value;
  return written.str() == label ? value : std::nan("");
}

// Keys as numbers that are equal where the text is.
std::pair<Value, Value> comparable(Code& code, const Value& a, const Value& b) {
  if (a.is_text() && b.is_text()) {
    const Value own = coded(code, b);
    return {recoded(code, a, levels_of(code, own), 0), unclassed(own)};
  }
  const auto as_numbers = [&](const Value& keys) {
    if (!keys.is_text()) return written_numbers(code, keys);
    const Value own = coded(code, keys);
    std::vector<double> values;
    for (const Text& level : levels_of(code, own)) values.push_back(number_written_as(level));
    return looked_up(code, own, constants(code, Type::float64, values));
  };
  Value first = as_numbers(a);
  return {first, as_numbers(b)};
}

// The text of keys. That of numbers has a level for each element.
Value text_of_keys(Code& code, const Value& keys) {
  if (keys.is_text()) return keys;
  Value codes = run_of(code, "1", "1", keys.length);
  codes.layout.classes = {kTextClass};
  codes.layout.levels = computed_labels(code, keys);
  codes.layout.level_count = keys.length;
  return codes;
}

Value as_character(Call& call) {
  Code& code = call.code;
  Value x = call.value("x");
  x.layout.names = {};
  if (x.is_text()) return x;
  if (x.is_factor()) {
    const std::optional<Value> keys = keys_of_elements(code, x);
    return keys && x.layout.levels.unknown ? text_of_keys(code, *keys) : as_text(x);
  }
  x = call.non_null_numbers("x");
  if (x.type == Type::logical && x.runtime_type.empty()) {
    return with_levels(elementwise(code, "+", {without_attributes(x), number(1, Type::integer)}),
                       {kTextClass}, {"FALSE", "TRUE"});
  }
  if (x.known || captured_object(x) >= 0) {
    return call.translator.captures.computed(code, "as.character", {x});
  }
  if (!x.runtime_type.empty()) {
    code.require(text(x.runtime_type, " != ", type_code(Type::logical)), "the value is logical");
  }
  require_none(code, elementwise(code, "is.na", {x}), "a value is missing");
  return text_of_keys(code, without_attributes(converted(code, x, Type::float64)));
}

// .with_level_keys(f, keys) tells a factor with unknown levels what they are.
Value with_level_keys(Call& call) {
  Value factor = call.value("f");
  factor.layout.levels = computed_labels(call.code, call.value("keys"));
  return factor;
}

const Builtins kBuiltins = {{"as.character", "x", as_character},
                            {".with_level_keys", "f keys", with_level_keys},
                            {".has_known_names", "x", [](Call& call) {
                               const Layout layout = call.value("x").layout;
                               return truth(!layout.names.unknown && !layout.row_names.unknown &&
                                            !layout.col_names.unknown);
                             }}};

}  // namespace

Labels computed_labels(Code& code, const Value& given) {
  const bool is_numbers = given.kind == Value::Kind::numbers && !given.is_coded();
  if (is_numbers && (given.type == Type::logical || !given.runtime_type.empty())) {
    return Labels::uncertain();
  }
  std::optional<Value> keys =
      is_numbers ? without_attributes(given) : keys_of_elements(code, given);
  if (!keys) return Labels::uncertain();
  keys->layout.names = {};
  if (keys->kind == Value::Kind::strings) return Labels::of(keys->strings);
  const Text block = code.name("labels");
  code.memoized(block, [] { return "open"; });
  return {nullptr, true,
          std::make_shared<ComputedLabels>(ComputedLabels{snapshot(code, *keys), block})};
}

std::optional<Value> keys_of_labels(Code& code, const Labels& labels) {
  if (labels.known) return string_value(*labels.known);
  if (!labels.computed || code.memoized(labels.computed->block, [] { return ""; }).empty()) {
    return {};
  }
  return labels.computed->keys;
}

Value text_of_labels(Code& code, const Labels& labels) {
  if (labels.none()) return {};
  const std::optional<Value> keys = keys_of_labels(code, labels);
  if (!keys) code.refuse(kUnknown);
  return text_of_keys(code, *keys);
}

std::optional<Value> keys_of_elements(Code& code, const Value& x) {
  if (x.kind == Value::Kind::strings) return x;
  if (!x.is_coded()) return {};
  if (x.layout.levels.known) return as_text(x);
  const std::optional<Value> levels = keys_of_labels(code, x.layout.levels);
  if (!levels) return {};
  return with_levels_of(looked_up(code, x, unclassed(*levels)), *levels);
}

Value written_numbers(Code& code, const Value& keys) {
  Value own = converted(code, keys, Type::float64);
  const auto is_odd = [&](const Text& i) {
    const Text v = own.at(i);
    return code.let_int(text("fabs(", v, ") >= 1e5 || ", v, " * 512 > floor(", v, " * 512)"));
  };
  require_none(code, lazy(code, Type::logical, own.length, {&own}, 2, is_odd),
               "a name is not a small, round number");
  return own;
}

Labels selected_labels(Code& code, const Selection& selection, const Labels& all) {
  Labels labels = selection.labels(all);
  // Copying the positions would cost more than the names are likely to be worth.
  if (!labels.unknown || labels.computed || !selection.positions.reads.empty()) return labels;
  const std::optional<Value> found = keys_of_labels(code, all);
  if (!found || selection.length().known == 0) return labels;
  const Value keys = coded(code, *found);
  return computed_labels(code, with_levels_of(gathered(code, unclassed(keys), selection), keys));
}

Value compared_by_keys(Call& call, const std::vector<Value>& sides) {
  Code& code = call.code;
  if (sides[0].is_factor() && sides[1].is_factor()) code.refuse(kUnknown);
  std::vector<Value> keys;
  for (const Value& side : sides) {
    const bool is_number = side.kind == Value::Kind::numbers && side.layout.is_plain() &&
                           side.type != Type::logical && side.runtime_type.empty();
    const std::optional<Value> own = is_number ? side : keys_of_elements(code, side);
    if (!own || side.maybe_matrix() || !side.layout.names.none()) code.refuse(kUnknown);
    keys.push_back(*own);
  }
  const auto [a, b] = comparable(code, keys[0], keys[1]);
  Value result = elementwise(code, call.name, {a, b});
  require_none(code, elementwise(code, "is.na", {result}), "text is missing, or is not a number");
  return result;
}

Value positions_among(Code& code, const Value& given, const Labels& labels) {
  const std::optional<Value> wanted = keys_of_elements(code, given);
  const std::optional<Value> keys = keys_of_labels(code, labels);
  if (!wanted || !keys) code.refuse(kUnknown);
  const auto [own, table] = comparable(code, *wanted, *keys);
  return searched(code, own, table, "-1",
                  [](const Text& found, const Text& key, const Text& k, const Text& other) {
                    return text(found, " < 0 && ", key, " == ", other, " ? ", k, " : ", found);
                  });
}

}  // namespace gpufuse::translate
