// Summaries, cumulative functions and order().
#include <algorithm>
#include <cmath>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

const char* macro_of(Tally::Kind kind) {
  static const char* const kNames[] = {"GF_TALLY_SUM", "GF_TALLY_WHOLE_SUM", "GF_TALLY_PRODUCT",
                                       "GF_TALLY_EXTREMES", "GF_TALLY_COUNT"};
  return kNames[static_cast<int>(kind)];
}

}  // namespace

Tally::Tally(Code& code, Kind kind) : code_(code), kind_(kind), name_(code.variable("Tally")) {
  code.line(name_, " = gf_tally_start(", macro_of(kind), ");");
}

void Tally::add_element(const Text& element, Type type, const Text& na_rm) {
  if (kind_ == Kind::count) return code_.line(name_, ".count += ", element, " > 0;");
  code_.line(na_rm == "0" ? "" : text("if (!(", na_rm, " && ", is_missing(element, type), ")) "),
             name_, " = gf_tally_add(", macro_of(kind_), ", ", name_, ", ",
             conversion_code(element, type, Type::float64), ");");
}

void Tally::add(const Value& values, const Text& na_rm) {
  const Value& dense = values.dense ? *values.dense : values;
  const auto visit = [&](Tally& tally, const Text& i) {
    std::optional<Code::Block> kept;
    if (values.mask) kept.emplace(code_, text("if (", values.mask->at(i), ")"));
    tally.add_element(dense.at(i), dense.type, na_rm);
  };
  const Extent& length = dense.length;
  if (length.most <= kShort || code_.in_shared_loop) {
    return code_.loop(length, [&](const Text& i) { visit(*this, i); });
  }
  // The work-items of a team take turns, and must all reach the end even if one gives up.
  code_.charge_elements(length);
  code_.shared_loops.push_back(length);
  const Text steps = code_.let_int("steps");
  const Text joined = code_.name("joined");
  const Text i = code_.variable("int");
  Tally share(code_, kind_);
  const std::size_t checks = code_.faults.size();
  {
    const Setting inside(code_.in_shared_loop, true);
    const Setting exit(code_.exit_label, joined);
    const Code::Block block(code_, text("GF_SHARED_LOOP(", i, ", ", length.code, ")"));
    visit(share, i);
  }
  code_.line(joined, ":;");
  code_.line(name_, " = gf_tally_merge(", macro_of(kind_), ", ", name_, ", GF_JOINED(",
             macro_of(kind_), ", ", share.name_, "));");
  if (code_.faults.size() == checks) return;
  code_.line("steps = ", steps, ";");
  code_.line("if (fault) goto ", code_.exit_label, ";");
}

Text Tally::result(const char* what) const {
  return code_.let(Type::float64, text("gf_tally_", what, "(", name_, ")"));
}

namespace {

struct Summarised {
  std::vector<Value> parts;
  Type type;
  Text runtime_type;
  Text na_rm;
};

Text na_rm_of(Call& call) { return condition(call.code, call.numbers("na.rm", truth(false))); }

Summarised summarised(Call& call) {
  Summarised result;
  for (const Value& part : call.dot_values()) result.parts.push_back(numbers(call.code, part));
  Sources sources;
  for (const Value& part : result.parts) sources.push_back(&part);
  std::tie(result.type, result.runtime_type) = common_type(call.code, sources, Type::integer);
  result.na_rm = na_rm_of(call);
  return result;
}

Tally tally_of(Code& code, Tally::Kind kind, const Summarised& input) {
  Tally tally(code, kind);
  for (const Value& part : input.parts) tally.add(part, input.na_rm);
  return tally;
}

Tally::Kind sum_kind(Type type) {
  return type == Type::float64 ? Tally::Kind::sum : Tally::Kind::whole_sum;
}

void require_integer_range(Code& code, const Text& total, Type type, const Text& runtime_type) {
  if (type == Type::float64 && runtime_type.empty()) return;
  const Text is_double = runtime_type.empty()
                             ? ""
                             : text(runtime_type, " == ", static_cast<int>(Type::float64), " || ");
  code.require(text(is_double, "!(fabs(", total, ") > GF_INT_MAX)"),
               "a sum is too large for an integer");
}

Value typed(Code& code, const Text& total, Type type, const Text& runtime_type) {
  Value value = converted(code, single(Type::float64, total), type);
  value.runtime_type = runtime_type;
  return value;
}

Value sum(Call& call) {
  const Summarised input = summarised(call);
  const Text total = tally_of(call.code, sum_kind(input.type), input).result("sum");
  require_integer_range(call.code, total, input.type, input.runtime_type);
  return typed(call.code, total, input.type, input.runtime_type);
}

Value prod(Call& call) {
  // R rounds each argument's product to a double.
  const Summarised input = summarised(call);
  Value product = number(1);
  for (const Value& part : input.parts) {
    Tally tally(call.code, Tally::Kind::product);
    tally.add(part, input.na_rm);
    product =
        elementwise(call.code, "*", {product, single(Type::float64, tally.result("product"))});
  }
  return product;
}

Value mean(Call& call) {
  const Value x = call.value("x");
  if (x.kind == Value::Kind::null) call.code.refuse("it needs numbers, and has NULL");
  if (call.has("trim") && call.translator.constant(call.value("trim"), "`trim`") != 0) {
    call.code.refuse("`trim` is not supported");
  }
  const Summarised input{{numbers(call.code, x)}, x.type, "", na_rm_of(call)};
  return single(Type::float64, tally_of(call.code, sum_kind(x.type), input).result("mean"));
}

Value extreme(Call& call) {
  const Summarised input = summarised(call);
  const bool least = call.name == "min";
  std::vector<double> known;
  for (const Value& part : input.parts) {
    if (part.is_known_single() && !std::isnan(part.known->front()))
      known.push_back(part.known->front());
  }
  if (!known.empty() && known.size() == input.parts.size()) {
    const auto [low, high] = std::minmax_element(known.begin(), known.end());
    return number(least ? *low : *high, input.type);
  }
  const Tally tally = tally_of(call.code, Tally::Kind::extremes, input);
  call.code.require(tally.count() + " > 0", "there are no values to compare");
  return typed(call.code, tally.result(least ? "least" : "greatest"), input.type,
               input.runtime_type);
}

Value any_or_all(Call& call) {
  Summarised input = summarised(call);
  for (Value& part : input.parts) part = converted(call.code, part, Type::logical);
  const Text tally = tally_of(call.code, Tally::Kind::extremes, input).name();
  return single(Type::logical, call.code.let_int(text("gf_tally_", call.name, "(", tally, ")")));
}

Value cumulative(Call& call) {
  Code& code = call.code;
  const Value x = call.numbers("x");
  const Text what = call.name == "cumsum"    ? "sum"
                    : call.name == "cumprod" ? "product"
                    : call.name == "cummin"  ? "least"
                                             : "greatest";
  const bool multiplies = what == "product";
  const bool is_null = call.value("x").kind == Value::Kind::null;
  if (x.maybe_null) code.require(x.length.code + " > 0", "the vector is NULL");
  const auto common =
      common_type(code, {&x}, multiplies || is_null ? Type::float64 : Type::integer);
  const Type type = common.first;
  const Text& runtime_type = common.second;
  Tally tally(code, what == "sum" ? sum_kind(type)
                    : multiplies  ? Tally::Kind::product
                                  : Tally::Kind::extremes);
  const auto store = std::make_shared<Store>(code, type, x.length.most);
  store->reserve(x.length);
  code.loop(x.length, [&](const Text& i) {
    tally.add_element(x.at(i), x.type);
    const Text total = tally.result(what.c_str());
    if (what == "sum") require_integer_range(code, total, type, runtime_type);
    store->set(i, conversion_code(total, Type::float64, type));
  });
  Value result = store->view(x.length);
  result.runtime_type = runtime_type;
  result.layout.names = x.layout.names;
  return result;
}

Value order(Call& call) {
  Code& code = call.code;
  if (call.dots().size() != 1 || !call.dots()[0].name.empty()) {
    code.refuse("it may have only one key and `decreasing`");
  }
  const Value x = converted(code, call.dot_values()[0], Type::float64);
  const Text decreasing = condition(code, call.numbers("decreasing", truth(false)));
  const bool is_short = x.length.most <= kShort;
  const auto keys = std::make_shared<Store>(code, Type::float64, x.length.most, !is_short);
  const auto positions = std::make_shared<Store>(code, Type::integer, x.length.most, !is_short);
  keys->reserve(x.length);
  positions->reserve(x.length);
  code.loop(x.length, [&](const Text& i) {
    const Text key = x.at(i);
    keys->set(i, text("(", decreasing, " ? -", key, " : ", key, ")"));
  });
  if (is_short) {
    // Counting the elements that come first has no branches, which suits a GPU.
    code.loop(x.length, [&](const Text& i) {
      const Text key = keys->get(i);
      const Text rank = code.let_int("(0)");
      code.loop(x.length, [&](const Text& j) {
        code.line(rank, " += gf_comes_before(", keys->get(j), ", ", j, ", ", key, ", ", i, ");");
      });
      positions->set(rank, plus(i, "1"));
    });
  } else {
    code.charge(x.length.code);
    code.line("gf_order(call, ", keys->name(), ", ", positions->name(), ", ", x.length.code, ");");
  }
  Value result = positions->view(x.length);
  result.positive = true;
  return result;
}

}  // namespace

Builtins reduction_builtins() {
  return {
      {"sum", "... na.rm", sum},        {"prod", "... na.rm", prod},
      {"min", "... na.rm", extreme},    {"max", "... na.rm", extreme},
      {"any", "... na.rm", any_or_all}, {"all", "... na.rm", any_or_all},
      {"mean", "x trim na.rm", mean},   {"order", "... decreasing", order},
      {"cumsum", "x", cumulative},      {"cumprod", "x", cumulative},
      {"cummin", "x", cumulative},      {"cummax", "x", cumulative},
  };
}

}  // namespace gpufuse::translate
