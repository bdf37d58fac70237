// Functions that make vectors.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// With more parts than this, a copy is cheaper than a test of each position.
constexpr std::size_t kMaxLazyParts = 4;
// Joined constants stay constants up to these lengths. NA and infinities cannot stand in a table,
// and make one expression that a compiler reads by recursion.
constexpr std::size_t kMaxTable = 1 << 16;
constexpr std::size_t kMaxChoices = 256;

bool can_fold(const std::vector<double>& values) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  return values.size() <= kMaxChoices ||
         (values.size() <= kMaxTable && std::all_of(values.begin(), values.end(), is_finite));
}

Labels joined_names(const std::vector<Value>& parts, const std::vector<Text>& tags) {
  bool named = false;
  bool known = true;
  std::vector<Text> names;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const Labels& own = parts[p].layout.names;
    const Index n = parts[p].length.known;
    named |= n != 0 && (!tags[p].empty() || !own.none());
    known &= n >= 0 && n <= kShort && !own.unknown;
    for (Index i = 0; known && i < n; ++i) {
      const Text inner = own.known ? (*own.known)[i] : "";
      names.push_back(tags[p].empty()  ? inner
                      : !inner.empty() ? text(tags[p], ".", inner)
                      : n == 1         ? tags[p]
                                       : text(tags[p], i + 1));
    }
  }
  return !named ? Labels() : known ? Labels::of(std::move(names)) : Labels::uncertain();
}

Value joined_values(Code& code, const std::vector<Value>& parts, Type type) {
  if (parts.empty()) return empty_vector(type);
  if (parts.size() == 1) return without_attributes(parts[0]);
  std::vector<Extent> ends;
  std::vector<double> known;
  Sources sources;
  for (const Value& part : parts) {
    ends.push_back(ends.empty() ? part.length : sum_of(code, ends.back(), part.length));
    if (part.known) known.insert(known.end(), part.known->begin(), part.known->end());
    sources.push_back(&part);
  }
  const Extent length = ends.back();
  if (static_cast<Index>(known.size()) == length.known && can_fold(known)) {
    return constants(code, type, known);
  }
  const auto start = [ends](std::size_t p) { return p == 0 ? Text("0") : ends[p - 1].code; };
  if (parts.size() > kMaxLazyParts) {
    const auto store = std::make_shared<Store>(code, type, length.most);
    store->reserve(length);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      code.loop(parts[p].length,
                [&](const Text& i) { store->set(plus(start(p), i), parts[p].at(i)); });
    }
    return store->view(length);
  }
  return lazy(code, type, length, sources, 2, [=, &code](const Text& i) {
    Text element = code.variable(about(type).c_name);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      const Text test = text("if (", i, " < ", ends[p].code, ")");
      const Code::Block block(code, p == 0 ? test : p + 1 < parts.size() ? "else " + test : "else");
      const Text k = parts[p].is_single() ? "0" : code.let_int(text(i, " - ", start(p)));
      code.line(element, " = ", parts[p].at(k), ";");
    }
    return element;
  });
}

Value combine(Call& call) {
  std::vector<Text> tags;
  for (const Argument& argument : call.dots()) {
    if (argument.name == "use.names" || argument.name == "recursive") {
      call.code.refuse(text("the argument `", argument.name, "` is not supported"));
    }
    tags.push_back(argument.name);
  }
  const std::vector<Value> parts = call.dot_values();
  const auto is_list = [](const Value& part) { return part.kind == Value::Kind::list; };
  if (std::none_of(parts.begin(), parts.end(), is_list))
    return concatenated(call.code, parts, tags);
  std::vector<Value> elements;
  for (const Value& part : parts) {
    if (is_list(part)) {
      for (Index i = 0; i < part.length.known; ++i)
        elements.push_back(call.translator.part(part, i));
    } else if (part.kind != Value::Kind::null) {
      if (!part.is_single()) call.code.refuse("it joins a list and a vector");
      elements.push_back(without_attributes(part));
    }
  }
  return list_value(std::move(elements), joined_names(parts, tags));
}

Value one_to(Code& code, const Extent& length) {
  if (length.known < 0 || length.known > kShort) return run_of(code, "1", "1", length);
  std::vector<double> values(length.known);
  for (Index i = 0; i < length.known; ++i) values[i] = i + 1;
  return constants(code, Type::integer, std::move(values));
}

Value known_colon(Code& code, double from, double to) {
  if (!(std::abs(from) < INT_MAX && std::abs(to) < INT_MAX && std::abs(to - from) < INT_MAX - 1)) {
    code.refuse("an end is missing or too large");
  }
  const auto n = static_cast<Index>(std::abs(to - from) + 1 + FLT_EPSILON);
  const int step = from <= to ? 1 : -1;
  const bool whole = from == std::floor(from);
  if (whole && n > kShort) {
    return run_of(code, literal(from, Type::integer), text(step), Extent::of(n));
  }
  if (n > kShort) {
    return elementwise(code, "+", {number(from), run_of(code, "0", text(step), Extent::of(n))});
  }
  std::vector<double> values(n);
  for (Index i = 0; i < n; ++i) values[i] = from + i * step;
  return constants(code, whole ? Type::integer : Type::float64, std::move(values));
}

Value colon(Call& call) {
  Code& code = call.code;
  const Value from = call.numbers("from");
  const Value to = call.numbers("to");
  if (from.is_known_single() && to.is_known_single()) {
    return known_colon(code, from.known->front(), to.known->front());
  }
  if (from.is_known_single() && from.known->front() == 1 && to.extent && !to.extent->may_be(0)) {
    return one_to(code, *to.extent);
  }
  const Text a = only_element(code, from, Type::float64);
  const Text b = only_element(code, to, Type::float64);
  code.require(text("gf_is_run(", a, ", ", b, ")"), "an end is missing, fractional or too large");
  const Extent length = Extent::varying(code.let_int(text("gf_run_length(", a, ", ", b, ")")));
  return run_of(code, code.let_int("(int)" + a), code.let_int(text(a, " <= ", b, " ? 1 : -1")),
                length);
}

Value repeated_unevenly(Code& code, const Value& x, const Value& times) {
  require_equal(code, times.length, x.length, "`times` has the wrong length");
  const auto store = std::make_shared<Store>(code, x.type, INT_MAX);
  const Text filled = code.let_int("(0)");
  code.loop(x.length, [&](const Text& i) {
    const Extent count = as_extent(code, single(times.type, times.at(i)));
    store->reserve(sum_of(code, Extent::varying(code.let_int(filled)), count), filled);
    const Text element = x.at(i);
    code.loop(count, [&](const Text& k) { store->set(plus(filled, k), element); });
    code.line(filled, " += ", count.code, ";");
  });
  Value result = store->view(Extent::varying(code.let_int(filled)));
  result.runtime_type = x.runtime_type;
  return result;
}

Value repeated(Call& call) {
  Code& code = call.code;
  if (call.value("x").kind == Value::Kind::null) code.refuse("it needs numbers, and has NULL");
  if (call.name != "rep" && !call.has("times") && !call.has("length.out")) {
    code.refuse("an argument is missing");
  }
  const Value x = call.numbers("x");
  const Value times = call.numbers("times", number(1));
  const Extent each = as_extent(code, call.numbers("each", number(1)));
  Value result;
  if (!times.is_single() && !call.has("each") && !call.has("length.out")) {
    result = repeated_unevenly(code, x, times);
  } else {
    const Extent once = product_of(code, x.length, each);
    const bool cut = call.has("length.out");
    const Extent length = cut ? as_extent(code, call.numbers("length.out"))
                              : product_of(code, once, as_extent(code, times));
    if (cut && once.may_be(0)) code.require(once.code + " > 0", "there is nothing to repeat");
    result = rearranged(code, x, length, [=, &code](const Text& i) {
      const Text k = x.is_single() ? "0" : recycled(code, i, once, length);
      return x.at(
          each.known == 1 || k == "0" ? k : code.let_int(text(k, " / max(", each.code, ", 1)")));
    });
  }
  if (call.name == "rep") result.layout.names = uncertain_if(x.layout.names);
  return result;
}

Value zeros(Code& code, Type type, const Value& size) {
  if (size.type == Type::logical) code.refuse("a length is logical");
  return lazy(code, type, as_extent(code, size), {}, 0,
              [type](const Text&) { return literal(0, type); });
}

template <Type type>
Value zeros(Call& call) {
  return zeros(call.code, type, call.numbers("length", number(0)));
}

Value reversed(Call& call) {
  Code& code = call.code;
  if (call.value("x").kind == Value::Kind::null) return {};
  const Value x = call.numbers("x");
  Value result = x.known ? constants(code, x.type, {x.known->rbegin(), x.known->rend()})
                         : rearranged(code, x, x.length, [=, &code](const Text& i) {
                             return x.at(code.let_int(text(x.length.code, " - 1 - ", i)));
                           });
  result.positive = x.positive;
  result.maybe_null = x.maybe_null;
  const Labels& names = x.layout.names;
  result.layout.names =
      names.known ? Labels::of({names.known->rbegin(), names.known->rend()}) : names;
  return result;
}

Value differences(Call& call) {
  Code& code = call.code;
  Value x = call.numbers("x");
  if (x.maybe_matrix()) code.refuse("it needs a vector");
  const Value given = x;
  const Extent lag = as_extent(code, call.numbers("lag", number(1)));
  const double order =
      call.translator.constant(call.numbers("differences", number(1)), "`differences`");
  if (!(order >= 1 && order <= kShort)) code.refuse("`differences` is out of range");
  code.require(lag.code + " > 0", "`lag` is not positive");
  for (int turn = 0; turn < static_cast<int>(order); ++turn) {
    const Extent length =
        x.length.known >= 0 && lag.known >= 0
            ? Extent::of(std::max<Index>(x.length.known - lag.known, 0))
            : Extent::varying(code.let_int(text("max(", x.length.code, " - ", lag.code, ", 0)")),
                              x.length.most);
    const auto shifted = [&](const Text& by) {
      return rearranged(code, x, length,
                        [=, &code](const Text& i) { return x.at(code.let_int(plus(i, by))); });
    };
    Labels names = uncertain_if(x.layout.names);
    if (x.layout.names.known && length.known > 0) {
      names = Labels::of({x.layout.names.known->begin() + lag.known, x.layout.names.known->end()});
    }
    x = worth_keeping(code, elementwise(code, "-", {shifted(lag.code), shifted("0")}));
    x.layout.names = names;
  }
  // With nothing to subtract R returns x[0], which may be logical.
  if (x.length.may_be(0) && (given.type == Type::logical || !given.runtime_type.empty())) {
    x.runtime_type = code.let_int(
        text(x.length.code, " == 0 ? ", given.runtime_type_code(), " : ", x.runtime_type_code()));
  }
  return x;
}

}  // namespace

Value concatenated(Code& code, const std::vector<Value>& parts, const std::vector<Text>& tags) {
  const auto all = [&](auto test) { return std::all_of(parts.begin(), parts.end(), test); };
  if (all([](const Value& part) { return part.kind == Value::Kind::null; })) return {};
  if (all([](const Value& part) { return part.kind == Value::Kind::strings; })) {
    std::vector<Text> strings;
    for (const Value& part : parts)
      strings.insert(strings.end(), part.strings.begin(), part.strings.end());
    return string_value(std::move(strings));
  }
  Sources sources;
  for (const Value& part : parts) sources.push_back(&part);
  const auto [type, runtime_type] = common_type(code, sources);
  std::vector<Value> pieces;
  for (const Value& part : parts) {
    Value piece = converted(code, part, type);
    if (piece.length.known != 0) pieces.push_back(std::move(piece));
  }
  Value result = joined_values(code, pieces, type);
  result.runtime_type = runtime_type;
  result.positive |= all([](const Value& part) { return part.positive; });
  result.maybe_null =
      all([](const Value& part) { return part.maybe_null || part.kind == Value::Kind::null; });
  result.layout.names = joined_names(parts, tags);
  return result;
}

Builtins sequence_builtins() {
  return {
      {"c", "...", combine},
      {":", "from to", colon},
      {"seq_len", "length.out",
       [](Call& call) {
         return one_to(call.code, as_extent(call.code, call.numbers("length.out")));
       }},
      {"seq_along", "along.with",
       [](Call& call) { return one_to(call.code, call.value("along.with").length); }},
      {"rep", "x times length.out each", repeated},
      {"rep.int", "x times", repeated},
      {"rep_len", "x length.out", repeated},
      {"numeric", "length", zeros<Type::float64>},
      {"double", "length", zeros<Type::float64>},
      {"integer", "length", zeros<Type::integer>},
      {"logical", "length", zeros<Type::logical>},
      {"rev", "x", reversed},
      {"diff", "x lag differences", differences},
  };
}

}  // namespace gpufuse::translate
