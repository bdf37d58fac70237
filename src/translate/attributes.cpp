// Classes, dimnames and other attributes, and the methods of time series and tables.
#include "translate/arrays.h"
#include "translate/codes.h"
#include "translate/labels.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

Value dimnames_of(Code& code, const Value& given) {
  const Value x = complete(code, given);
  std::vector<Side> sides = sides_of(code, x);
  if (x.is_frame() && sides[0].labels.none()) sides[0].labels = Labels::uncertain();
  if (std::all_of(sides.begin(), sides.end(), [](const Side& side) { return side.labels.none(); }))
    return {};
  std::vector<Value> parts;
  parts.reserve(sides.size());
  for (const Side& side : sides) {
    parts.push_back(deferred(code, [&code, side] { return text_of_labels(code, side.labels); }));
  }
  return list_value(std::move(parts), x.layout.side_names);
}

// Sets the labels of one side. It is given a known length where the labels have one.
Value with_side_labels(Call& call, Value x, std::size_t k, const Value& given) {
  const std::vector<Side> sides = sides_of(call.code, x);
  if (k >= sides.size()) call.code.refuse("it needs more dimensions");
  const Labels labels =
      given.length.known == 0 ? Labels() : labels_from(call, given, sides[k].extent);
  if (sides.size() == 1 || (x.is_frame() && k == 1)) return with_names(call.code, x, labels);
  Layout& layout = x.layout;
  (!x.maybe_matrix() ? layout.sides[k].labels
   : k == 0          ? layout.row_names
                     : layout.col_names) = labels;
  if (x.maybe_matrix()) layout.is_matrix = "1";
  return x;
}

std::vector<Text> classes_of(Code& code, const Value& given) {
  const Value x = complete(code, given);
  if (x.layout.maybe_table || x.maybe_null)
    code.refuse("the class depends on the path that the code takes");
  if (!x.layout.classes.empty()) return x.layout.classes;
  if (x.kind == Value::Kind::numbers && !sides_of(code, x).empty()) {
    return x.maybe_matrix() ? std::vector<Text>{"matrix", "array"} : std::vector<Text>{"array"};
  }
  if (!x.runtime_type.empty()) code.refuse("the type depends on the path that the code takes");
  if (x.kind == Value::Kind::numbers)
    return {x.type == Type::float64 ? "numeric" : x.type == Type::integer ? "integer" : "logical"};
  return {x.kind == Value::Kind::null   ? "NULL"
          : x.is_text()                 ? kTextClass
          : x.kind == Value::Kind::list ? "list"
                                        : "function"};
}

Value inherits(Call& call) {
  const Value x = call.value("x");
  const Value what = call.value("what");
  if (what.kind != Value::Kind::strings)
    call.code.refuse("`what` must be known before the function runs");
  static const std::set<Text> implicit = {"matrix",   "array", "numeric", "integer",
                                          "logical",  "NULL",  "list",    "function",
                                          kTextClass, "table", "logLik"};
  const bool asks_implicit = std::any_of(what.strings.begin(), what.strings.end(),
                                         [](const Text& name) { return implicit.count(name) > 0; });
  const std::vector<Text> own = asks_implicit ? classes_of(call.code, x) : x.layout.classes;
  const bool found = std::find_first_of(own.begin(), own.end(), what.strings.begin(),
                                        what.strings.end()) != own.end();
  if (!found || !x.maybe_null || asks_implicit) return truth(found);
  return single(Type::logical, call.code.let_int(null_state_of(x) + " == 0"));
}

void set_extra(Code& code, Layout& layout, const Text& name, const Value& value) {
  auto& extra = layout.extra;
  extra.erase(std::remove_if(extra.begin(), extra.end(),
                             [&](const auto& own) { return own.first == name; }),
              extra.end());
  if (value.kind == Value::Kind::null) layout.captured = -1;
  if (value.kind != Value::Kind::null)
    extra.emplace_back(name, std::make_shared<Value>(snapshot(code, value)));
}

Value without_class(Code& code, Value x) {
  if (x.is_text()) return x;
  if (x.is_factor()) {
    set_extra(code, x.layout, "levels",
              deferred(code, [&code, x] { return string_value(levels_of(code, x)); }));
    x.layout.levels = {};
    x.layout.level_count = {};
  }
  if (x.is_frame()) x.layout = {"0", {}, {}, x.layout.names, {}, {}};
  x.layout.classes.clear();
  return x;
}

Value with_class(Call& call, const Value& given, const Value& classes) {
  Value x = without_class(call.code, complete(call.code, given));
  if (classes.length.known == 0) return x;
  if (classes.kind != Value::Kind::strings)
    call.code.refuse("the class must be known before the function runs");
  if (x.is_text() || x.kind == Value::Kind::null)
    call.code.refuse("only numbers and lists can be given a class");
  const Function& writer = call.caller.function;
  if (!writer.from_library)
    call.translator.captures.check_methods(call.code, classes.strings, writer.object);
  if (given.is_frame() && classes.strings.back() == "data.frame") x.layout = given.layout;
  x.layout.classes = classes.strings;
  x.layout.maybe_table = false;
  return x;
}

Value with_attribute(Call& call, Value x, const Text& name, const Value& value) {
  Code& code = call.code;
  if (name == "class") return with_class(call, x, value);
  if (name == "names" || name == ".Names")
    return with_names(code, complete(code, x), labels_from(call, value, x.length));
  if (name == "dim" || name == ".Dim") return with_dimensions(code, x, value);
  if (name == "dimnames" || name == ".Dimnames") return with_dimnames(call, x, value);
  const bool is_special = name == "tsp" || name == "levels" || name == "row.names" ||
                          name == "comment" || name[0] == '.';
  if ((is_special && !call.caller.function.from_library) || x.is_text() ||
      x.kind == Value::Kind::null) {
    code.refuse(text("the attribute `", name, "` cannot be set here"));
  }
  set_extra(code, x.layout, name, value);
  return x;
}

Text attribute_name(Call& call) {
  const Value which = call.value("which");
  if (which.strings.size() != 1)
    call.code.refuse("the name of the attribute must be known before the function runs");
  return which.strings[0];
}

Value attr(Call& call) {
  const Value x = call.value("x");
  const Text name = attribute_name(call);
  if (name == "class")
    return x.layout.classes.empty() || x.is_text() ? Value()
                                                   : string_value(classes_of(call.code, x));
  const bool has_function = name == "names" || name == "levels" ||
                            (!x.is_frame() && (name == "dim" || name == "dimnames"));
  return has_function ? call_builtin(call.translator, name, {{"", Promise::of(x)}}, call.caller)
                      : attribute_of(call, x, name);
}

Value structure(Call& call) {
  Value x = call.value(".Data");
  const std::vector<Value> values = call.dot_values();
  const std::vector<Text> names = call.dot_names();
  // R sets the dimensions first, and the class can wait until the others have been set.
  for (const int round : {0, 1, 2}) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) call.code.refuse("an attribute has no name");
      const int own = names[i] == "dim" || names[i] == ".Dim" ? 0 : names[i] == "class" ? 2 : 1;
      if (own == round) x = with_attribute(call, x, names[i], values[i]);
    }
  }
  return x;
}

template <std::size_t k>
Value side_labels(Call& call) {
  Value labels = dimnames_of(call.code, call.value("x"));
  if (labels.kind == Value::Kind::null) return labels;
  if (k >= labels.parts.size()) call.code.refuse("it needs more dimensions");
  return part_of(call.code, labels, k);
}

template <std::size_t k>
Value set_side_labels(Call& call) {
  return with_side_labels(call, complete(call.code, call.value("x")), k, call.value("value"));
}

// rev() and diff() of a table give a table, and diff() of a series gives one that starts later.
Value keep_class(Call& call, const Next& next) {
  Code& code = call.code;
  const Value x = call.value("x");
  Value result = next(call);
  result.layout.maybe_table |= x.layout.maybe_table || x.layout.sides.size() == 1;
  if (call.name != "diff" || !x.layout.inherits("ts")) return result;
  require_nonempty(code, result.length, "the series is too short");
  const Value times = forced(*x.layout.attribute("tsp"));
  const Text lost = text("(", x.length.code, " - ", result.length.code, ")");
  const Value frequency = element_of(times, "2");
  const Text first = times.at("0");
  const Value start = single(
      Type::float64, code.let(Type::float64, text(first, " + ", lost, " / ", frequency.at("0"))));
  set_extra(code, result.layout, "tsp",
            concatenated(code, {start, element_of(times, "1"), frequency}, {"", "", ""}));
  result.layout.classes = x.layout.classes;
  result.layout.names = {};
  return result;
}

const Builtins kBuiltins = {
    {"class", "x", [](Call& call) { return string_value(classes_of(call.code, call.value("x"))); }},
    {"class<-", "x value",
     [](Call& call) { return with_class(call, call.value("x"), call.value("value")); }},
    {"unclass", "x", [](Call& call) { return without_class(call.code, call.value("x")); }},
    {"inherits", "x what", inherits},
    {"attr", "x which", attr},
    {"attr<-", "x which value",
     [](Call& call) {
       const Value x = call.value("x");
       const Text name = attribute_name(call);
       return with_attribute(call, x, name, call.value("value"));
     }},
    {"structure", ".Data ...", structure},
    {"dimnames", "x", [](Call& call) { return dimnames_of(call.code, call.value("x")); }},
    {"dimnames<-", "x value",
     [](Call& call) { return with_dimnames(call, call.value("x"), call.value("value")); }},
    {"rownames", "x", side_labels<0>},
    {"colnames", "x", side_labels<1>},
    {"rownames<-", "x value", set_side_labels<0>},
    {"colnames<-", "x value", set_side_labels<1>},
    {"is.character", "x",
     [](Call& call) {
       const Value x = call.value("x");
       if (x.maybe_null && x.is_text())
         call.code.require(null_state_of(x) + " == 0", "the value is NULL");
       return truth(x.is_text());
     }},
    {".named_like", "x model",
     [](Call& call) {
       return with_names(call.code, call.value("x"), call.value("model").layout.names);
     }},
    {".rows_named_like", "x model",
     [](Call& call) {
       Value x = call.value("x");
       x.layout.row_names = call.value("model").layout.row_names;
       return x;
     }},
    // Whether it is a matrix or a data frame. A matrix that has been dropped gives up.
    {".has_columns", "x",
     [](Call& call) { return truth(sides_of(call.code, call.value("x")).size() == 2); }},
    // The number of dimensions, if that is not 2 or 0.
    {".other_rank", "x",
     [](Call& call) { return length_value(Extent::of(call.value("x").layout.sides.size())); }},
};

const Methods kMethods = {{"rev", keep_class}, {"diff", keep_class}};

}  // namespace

Value with_names(Code& code, Value x, const Labels& names) {
  if (x.layout.sides.size() > 1) code.refuse("it needs a vector");
  if (x.is_frame() && !names.known)
    code.refuse("the names of a data frame must be known before the function runs");
  if (names.known && x.length.known < 0) {
    const Extent length = Extent::of(names.known->size());
    const Layout layout = x.layout;
    if (x.kind == Value::Kind::list) {
      x.length = length;
    } else {
      x = rearranged(code, x, length, [x](const Text& i) { return x.at(i); });
      x.layout = layout;
    }
  }
  x.layout.names = names;
  return x;
}

Value with_dimnames(Call& call, Value x, const Value& given) {
  x = complete(call.code, x);
  const std::size_t rank = sides_of(call.code, x).size();
  const bool is_null = given.kind == Value::Kind::null;
  if (!is_null && (given.kind != Value::Kind::list || given.length != Extent::of(rank))) {
    call.code.refuse("`dimnames` must be a list with an element for each dimension");
  }
  for (std::size_t k = 0; k < rank; ++k) {
    x = with_side_labels(call, x, k,
                         is_null ? given : part_of(call.code, given, static_cast<Index>(k)));
  }
  if (!x.is_frame()) x.layout.side_names = given.layout.names;
  return x;
}

Value attribute_of(Call& call, const Value& x, const Text& name) {
  if (const ValuePtr found = x.layout.attribute(name)) return forced(*found);
  if (x.layout.captured >= 0 && x.layout.extra.empty() && !x.is_coded()) {
    return call.translator.captures.computed(
        call.code, "attr", {object_value(x.layout.captured), string_value({name})});
  }
  if (name == "tsp" || name == "levels" || x.kind == Value::Kind::null) return {};
  call.code.refuse(text("the value is not known to have the attribute `", name, "`"));
}

}  // namespace gpufuse::translate
