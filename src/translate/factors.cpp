// What the forms of factor(), cut(), split(), table() and their like are written over.
#include "translate/accumulator.h"
#include "translate/arrays.h"
#include "translate/codes.h"
#include "translate/frames.h"
#include "translate/labels.h"

namespace gpufuse::translate {
namespace {

// A resample this many times as long as its levels are many seldom lacks one.
constexpr Index kDrawsForEachLevel = 8;

Value matched(Code& code, const Value& x, const Value& table) {
  Value codes = searched(code, x, table, "GF_NA_INT",
                         [](const Text& found, const Text& own, const Text& k, const Text& other) {
                           return text(own, " == ", other, " ? ", k, " + 1 : ", found);
                         });
  codes.layout.names = x.layout.names;
  return codes;
}

// .edges_below(x, edges, or_equal) counts the edges below each element. NA counts none.
Value edges_below(Call& call) {
  const Text test = call.flag("or_equal", false) ? " <= " : " < ";
  return searched(call.code, call.numbers("x"), call.numbers("edges"), "0",
                  [test](const Text& found, const Text& own, const Text& /*k*/, const Text& edge) {
                    return text(found, " + (", edge, test, own, ")");
                  });
}

Value factor_of(Code& code, Value codes, const Extent& count, const Labels& labels,
                bool is_ordered) {
  if (labels.known &&
      std::set<Text>(labels.known->begin(), labels.known->end()).size() != labels.known->size()) {
    code.refuse("the levels are not all different");
  }
  const Labels names = codes.layout.names;
  codes = without_attributes(converted(code, unclassed(codes), Type::integer));
  codes.layout.names = names;
  codes.layout.classes =
      is_ordered ? std::vector<Text>{"ordered", "factor"} : std::vector<Text>{"factor"};
  codes.layout.levels = labels.none() ? Labels::uncertain() : labels;
  codes.layout.level_count = labels.known ? Extent::of(labels.known->size()) : count;
  return codes;
}

// .factor(codes, count, labels, ordered). Without labels, a factor keeps its own.
Value make_factor(Call& call) {
  const Value codes = call.value("codes");
  const Extent count = as_extent(call.code, call.numbers("count"));
  Labels labels =
      call.has("labels") ? labels_from(call, call.value("labels"), count) : codes.layout.levels;
  // Computed labels could repeat, which would merge their levels.
  if (call.has("labels")) labels.computed = nullptr;
  return factor_of(call.code, codes, count, labels, call.flag("ordered", false));
}

// factor(x, levels)
Value given_levels(Call& call) {
  Code& code = call.code;
  const Value x = coded(code, call.value("x"));
  const Value levels = call.value("levels");
  const Labels labels = labels_from(call, levels, levels.length);
  if (x.is_coded()) {
    if (!labels.known) code.refuse("`levels` must be known before the function runs");
    return factor_of(code, recoded(code, x, *labels.known), levels.length, labels, false);
  }
  if (levels.kind == Value::Kind::strings && x.type == Type::logical && x.runtime_type.empty()) {
    const Value words = with_levels(elementwise(code, "+", {x, number(1, Type::integer)}),
                                    {kTextClass}, {"FALSE", "TRUE"});
    return factor_of(code, recoded(code, words, levels.strings), levels.length, labels, false);
  }
  const Value table = levels.is_text() ? numbers_in_text(call, levels) : numbers(code, levels);
  if ((x.type == Type::logical) != (table.type == Type::logical))
    code.refuse("it mixes logicals and numbers");
  if (levels.is_text() &&
      !(labels_from(call, call.translator.captures.computed(code, "numbers_in", {levels}),
                    levels.length) == labels)) {
    code.refuse("`levels` must be numbers");
  }
  // R matches the text of the numbers, which tells only some fractions and large numbers apart.
  for (const Value* values : {&x, &table}) {
    const Value own = converted(code, *values, Type::float64);
    const bool may_be_na = values == &x;
    require_none(code,
                 lazy(code, Type::logical, own.length, {&own}, 2,
                      [&](const Text& i) {
                        const Text v = own.at(i);
                        const Text odd = text("!(fabs(", v, ") < 1e5 && ", v, " * 1024 == floor(",
                                              v, " * 1024))");
                        return code.let_int(may_be_na ? text(v, " == ", v, " && ", odd) : odd);
                      }),
                 "a level or a value is not a small, round number");
  }
  const Value own_places = matched(code, table, table);
  require_none(code, elementwise(code, "!=", {own_places, run_of(code, "1", "1", table.length)}),
               "the levels are not all different");
  return factor_of(code, matched(code, x, table), levels.length, labels, false);
}

// factor(x), if its levels can be guessed now and, without `rare`, are likely all to occur.
// Otherwise NULL.
Value likely_factor(Call& call) {
  Code& code = call.code;
  Captures& captures = call.translator.captures;
  const Value x = coded(code, call.value("x"));
  if (has_computed_text(x)) levels_of(code, x);
  const Origin origin = origin_of(x);
  const auto is_likely = [&](const Extent& count) {
    const Index length = x.length.known >= 0 ? x.length.known : 2 * kShort;
    return call.flag("rare", false) || origin.is_whole || count.most * kDrawsForEachLevel <= length;
  };
  if (x.is_coded()) {
    const Layout& layout = x.layout;
    if (!is_likely(layout.level_count)) return {};
    if (x.is_factor() || layout.levels.unknown)
      return factor_of(code, x, layout.level_count, layout.levels, false);
    const std::vector<Text> sorted =
        captures.computed(code, "sort", {string_value(*layout.levels.known)}).strings;
    return factor_of(code, recoded(code, x, sorted), {}, Labels::of(sorted), false);
  }
  std::vector<double> guess;
  if (origin.known) guess = *origin.known;
  if (guess.empty() && x.type == Type::logical) guess = {0, 1};
  for (Index i = 0; !origin.known && x.at_most && x.at_most->most <= kShort && i < x.at_most->known;
       ++i) {
    guess.push_back(static_cast<double>(i) + 1);
  }
  if ((guess.empty() && origin.object < 0) || !numbers(code, x).runtime_type.empty()) return {};
  const Value found = captures.computed(
      code, "distinct_values",
      {guess.empty() ? object_value(origin.object) : constants(code, x.type, guess)});
  if (found.kind != Value::Kind::list) return {};
  const Value labels = part_of(code, found, 1);
  if (!is_likely(labels.length)) return {};
  return factor_of(code, matched(code, x, part_of(code, found, 0)), {}, Labels::of(labels.strings),
                   false);
}

// .pieces(x, f) is split(x, f) for a factor of the right length.
Value pieces(Call& call) {
  Code& code = call.code;
  const Value x = snapshot(code, call.value("x"));
  const Value groups = stored_if_costly(code, snapshot(code, call.value("f")));
  Value list = item_list(code.place("items"), groups.layout.level_count, [=, &code](const Text& k) {
    const auto mask = std::make_shared<Value>(lazy(
        code, Type::logical, groups.length, {&groups}, 1,
        [=, &code](const Text& i) { return code.let_int(text(groups.at(i), " == ", k, " + 1")); }));
    return x.is_frame()                  ? frame_rows(code, x, mask)
           : x.kind == Value::Kind::list ? sublist(code, x, {mask})
                                         : vector_part(code, x, {mask}, true);
  });
  list.layout.names = groups.layout.levels;
  return list;
}

// .crossed(values, factors, titles) is an array with a side for each factor.
Value crossed(Call& call) {
  std::vector<Side> sides;
  for (const Value& key : parts_of(call.code, call.value("factors")))
    sides.push_back({key.layout.level_count, key.layout.levels});
  Value values = call.numbers("values");
  const Extent length = size_of(call.code, sides);
  values = rearranged(call.code, values, length, [values](const Text& i) { return values.at(i); });
  return with_sides(values, sides,
                    labels_from(call, call.value("titles"), Extent::of(sides.size())));
}

// The names that table() gives to its arguments.
Value titles(Call& call) {
  std::vector<Text> names;
  for (const Argument& argument : call.dots()) {
    const Syntax* syntax = argument.promise ? argument.promise->syntax : nullptr;
    const bool is_symbol = syntax != nullptr && syntax->kind == Syntax::Kind::symbol;
    names.push_back(argument.name.empty() && is_symbol ? syntax->name : argument.name);
  }
  return string_value(std::move(names));
}

const Builtins kBuiltins = {
    {".factor", "codes count labels ordered", make_factor},
    {".given_levels", "x levels", given_levels},
    {".likely_factor", "x rare", likely_factor},
    {".edges_below", "x edges or_equal", edges_below},
    {".pieces", "x f", pieces},
    {".crossed", "values factors titles", crossed},
    {".titles", "...", titles},
    {".as_text", "x", [](Call& call) { return as_text(call.value("x")); }},
    // Numbers that are equal where the elements are.
    {".codes", "x",
     [](Call& call) {
       const Value x = coded(call.code, call.value("x"));
       if (has_computed_text(x)) levels_of(call.code, x);
       return unclassed(x);
     }},
    {"levels", "x",
     [](Call& call) {
       const Value x = call.value("x");
       if (x.is_factor() && x.layout.levels.computed)
         return text_of_labels(call.code, x.layout.levels);
       return x.is_factor() ? string_value(levels_of(call.code, x))
                            : attribute_of(call, x, "levels");
     }},
    {"nlevels", "x",
     [](Call& call) {
       const Value x = call.value("x");
       return length_value(x.is_factor() ? x.layout.level_count
                                         : attribute_of(call, x, "levels").length);
     }},
};

}  // namespace
}  // namespace gpufuse::translate
