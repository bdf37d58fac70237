// R's functions that make lists and take them apart.
#include "translate/codes.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

Value list(Call& call) { return list_value(call.dot_values(), labels_if_any(call.dot_names())); }

Value as_list(Call& call) {
  Value x = call.value("x");
  if (x.is_frame()) x.layout = {"0", {}, {}, x.layout.names, {}, {}};
  if (x.kind == Value::Kind::list) return x;
  if (x.length.known >= 0 && x.length.known <= kShort) {
    return list_value(elements_of(call.translator, x), x.layout.names);
  }
  x = snapshot(call.code, coded(call.code, x));
  Value result = item_list(call.code.place("items"), x.length,
                           [x](const Text& i) { return element_of(x, i); });
  result.layout.names = x.layout.names;
  return result;
}

// vector("list", length)
Value nulls(Call& call) {
  const Extent length = as_extent(call.code, call.numbers("length"));
  if (length.known >= 0 && length.known <= kShort)
    return list_value(std::vector<Value>(length.known), {});
  return item_list(call.code.place("items"), length, [](const Text&) { return Value(); });
}

Value unlist(Call& call) {
  const Value x = call.value("x");
  Value values = unlisted(call.translator, x);
  if (!call.flag("use.names", true) && x.kind == Value::Kind::list) values.layout.names = {};
  return values;
}

Value flat(Code& code, const Value& list) {
  if (list.kind != Value::Kind::list) return list;
  if (has_like_items(list))
    return flattened(code, list, [&](const Value& item) { return flat(code, item); });
  std::vector<Value> parts = parts_of(code, list);
  bool is_nested = false;
  for (Value& part : parts) {
    // How R numbers the names of inner lists depends on their nesting.
    is_nested |= part.kind == Value::Kind::list && !part.layout.names.known;
    part = flat(code, part);
  }
  const Labels& names = list.layout.names;
  Value values =
      concatenated(code, parts, names.known ? *names.known : std::vector<Text>(parts.size()));
  if (names.unknown || (is_nested && names.known)) values.layout.names = Labels::uncertain();
  return values;
}

// rev() and rep() of a list rearrange its positions.
Value rearrange_list(Call& call, const Next& next) {
  const Value x = call.value("x");
  if (x.kind != Value::Kind::list) return next(call);
  if (x.is_frame() && call.name == "rev")
    call.code.refuse("it needs a vector or a list, and has a data frame");
  std::vector<double> all(x.length.known <= kShort ? std::max<Index>(x.length.known, 0) : 0);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<double>(i) + 1;
  call.replace("x", all.empty() ? run_of(call.code, "1", "1", x.length)
                                : constants(call.code, Type::integer, all));
  return sublist(call.code, x, {std::make_shared<Value>(next(call))});
}

const Builtins kBuiltins = {
    {"list", "...", list},
    {"as.list", "x", as_list},
    {".nulls", "length", nulls},
    {"unlist", "x use.names", unlist},
    {"is.list", "x",
     [](Call& call) {
       const Value x = call.value("x");
       if (x.kind != Value::Kind::list || !x.maybe_null) return truth(x.kind == Value::Kind::list);
       return single(Type::logical, call.code.let_int(null_state_of(x) + " == 0"));
     }},
};

const Methods kMethods = {{"rev", rearrange_list}, {"rep", rearrange_list}};

}  // namespace

Value Translator::part(const Value& list, Index i) { return part_of(code, list, i); }

std::vector<Value> Translator::parts(const Value& list) { return parts_of(code, list); }

ArgumentList Translator::as_arguments(const Value& list) {
  ArgumentList arguments;
  for (Value& part : parts_of(code, list)) {
    arguments.push_back(
        {list.layout.names.at(static_cast<Index>(arguments.size())), Promise::of(std::move(part))});
  }
  return arguments;
}

std::vector<Value> elements_of(Translator& translator, const Value& given) {
  Code& code = translator.code;
  if (given.kind == Value::Kind::list) return parts_of(code, given);
  if (given.length.known < 0 || given.length.known > kShort) {
    code.refuse(text("a list must have a fixed length of at most ", kShort));
  }
  const Value x = coded(code, given);
  const Value values = numbers(code, x.is_coded() ? unclassed(x) : x);
  std::vector<Value> elements(x.length.known);
  for (Index i = 0; i < x.length.known; ++i) {
    elements[i] =
        with_levels_of(x.known ? number((*x.known)[i], x.type) : element_of(values, text(i)), x);
  }
  return elements;
}

Value unlisted(Translator& translator, const Value& list) { return flat(translator.code, list); }

Value dollar(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  Code& code = translator.code;
  check_form(code, call, 2, 2);
  Value list = translator.evaluate(call.parts[1], frame);
  if (list.kind == Value::Kind::null) return list;
  if (list.kind != Value::Kind::list) code.refuse("it needs a list");
  const Text& name = call.parts[2].name;
  const Index position = known_position(translator, list, string_value({name})).value_or(-1);
  if (position >= 0) return part_of(code, list, position);
  if (list.is_frame() && list.layout.classes.size() > 1)
    code.refuse("the data frame has no such column");
  const Labels& names = list.layout.names;
  std::vector<Index> starts;
  for (Index i = 0; names.known && i < static_cast<Index>(names.known->size()); ++i) {
    if (names.at(i).rfind(name, 0) == 0) starts.push_back(i);
  }
  if (starts.size() > 1) complete(code, list);
  return starts.size() == 1 ? part_of(code, list, starts[0]) : Value();
}

}  // namespace gpufuse::translate
