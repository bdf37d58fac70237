// Types, lengths and names.
#include <cmath>

#include "translate/arrays.h"
#include "translate/codes.h"
#include "translate/labels.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

Value names(Call& call) {
  return text_of_labels(call.code, complete(call.code, call.value("x")).layout.names);
}

Value set_names(Call& call) {
  Value x = complete(call.code, call.value("x"));
  if (x.kind == Value::Kind::null || x.kind == Value::Kind::function)
    call.code.refuse("it needs a vector");
  return with_names(call.code, x, labels_from(call, call.value("value"), x.length));
}

Value identity(Call& call) { return call.value("x"); }

Value unname(Call& call) {
  Value x = call.value("obj");
  if (x.kind == Value::Kind::list && x.maybe_matrix()) call.code.refuse("it needs a vector");
  x.layout.names = x.layout.row_names = x.layout.col_names = x.layout.side_names = {};
  for (Side& side : x.layout.sides) side.labels = {};
  return x;
}

Value drop(Call& call) {
  Value x = call.numbers("x");
  const Layout layout = x.layout;
  if (layout.sides.size() > 2) return without_single_sides(call.code, x, layout.sides);
  if (!x.maybe_matrix() || (!layout.rows.may_be(1) && !layout.cols.may_be(1))) return x;
  const bool named = !layout.names.none() || !layout.row_names.none() || !layout.col_names.none();
  if (layout.rows.known == 1 || layout.cols.known == 1) {
    x = without_attributes(x);
  } else {
    x.layout.is_matrix = call.code.let_int(
        text(layout.is_matrix, " && ", layout.rows.code, " != 1 && ", layout.cols.code, " != 1"));
  }
  if (named) x.layout.names = Labels::uncertain();
  if (layout.is_matrix == "1" && !x.maybe_matrix() && !x.length.may_be(1)) {
    x.layout.names = layout.cols.known == 1 ? layout.row_names : layout.col_names;
  }
  return x;
}

// What as.numeric() and its like convert.
Value as_numbers(Call& call, const Value& x, Type type) {
  Code& code = call.code;
  if (x.kind == Value::Kind::list) {
    const Value values = unlisted(call.translator, x);
    require_equal(code, values.length, x.length, "an element of the list is not a single number");
    if (!x.items || x.object >= 0) {
      for (const Value& part : parts_of(code, x)) only_element(code, part, part.type);
    }
    return numbers(code, values);
  }
  if (type == Type::logical && (x.is_text() || x.is_factor())) return numbers(code, x);
  if (x.layout.inherits("complex")) return numbers(code, x);
  return x.is_text() ? numbers_in_text(call, x) : numbers(code, unclassed(x));
}

Value as_vector(Call& call) {
  Value x = call.value("x");
  if (x.kind == Value::Kind::null || (x.kind == Value::Kind::list && !x.is_frame())) return x;
  x.layout.names = {};
  return x.is_text() || x.is_factor() ? as_text(x) : without_attributes(numbers(call.code, x));
}

template <Type type>
Value as_type(Call& call) {
  const Value x = as_numbers(call, call.value("x"), type);
  if (x.is_known_single() && type == Type::integer && std::abs(x.known->front()) < INT_MAX) {
    return number(static_cast<int>(x.known->front()), type);
  }
  return without_attributes(converted(call.code, x, type));
}

// Whether the type is from `low` to `high`.
template <Type low, Type high>
Value has_type(Call& call) {
  const Value x = call.value("x");
  if (x.kind != Value::Kind::numbers || x.is_coded()) return truth(false);
  if (!x.layout.classes.empty()) numbers(call.code, x);
  if (x.maybe_null) call.code.require(x.length.code + " > 0", "the vector may be NULL");
  if (x.runtime_type.empty()) return truth(x.type >= low && x.type <= high);
  return single(Type::logical,
                call.code.let_int(text(x.runtime_type, " >= ", type_code(low), " && ",
                                       x.runtime_type, " <= ", type_code(high))));
}

Value is_null(Call& call) {
  const Value x = call.value("x");
  if (x.kind == Value::Kind::null || !x.maybe_null) return truth(x.kind == Value::Kind::null);
  const Text state = call.code.let_int(null_state_of(x));
  call.code.require(state + " < 2", "an empty vector may or may not be NULL");
  return single(Type::logical, state);
}

Value is_matrix(Call& call) {
  const Value x = call.value("x");
  if (x.kind != Value::Kind::numbers) return truth(false);
  const Text& test = x.layout.is_matrix;
  return literal_index(test) ? truth(test == "1") : single(Type::logical, test);
}

Value type_name(Call& call) {
  const Value x = call.value("x");
  if (x.maybe_null || !x.runtime_type.empty())
    call.code.refuse("the type depends on the path that the code takes");
  if (x.kind == Value::Kind::function) call.code.refuse("it needs data, and has a function");
  return string_value({x.kind == Value::Kind::null    ? "NULL"
                       : x.kind == Value::Kind::list  ? "list"
                       : x.is_text()                  ? "character"
                       : x.layout.inherits("complex") ? "complex"
                       : x.type == Type::logical      ? "logical"
                       : x.type == Type::integer      ? "integer"
                                                      : "double"});
}

Value is_vector(Call& call) {
  const Value x = call.value("x");
  const Layout& layout = x.layout;
  if (x.kind == Value::Kind::null || x.kind == Value::Kind::function) return truth(false);
  if (x.maybe_null) call.code.require(x.length.code + " > 0", "the vector may be NULL");
  if (layout.maybe_table) call.code.refuse("the class depends on the path that the code takes");
  if (captured_object(x) >= 0)
    return call.translator.captures.computed(call.code, "is.vector", {x});
  if (!layout.is_plain() && !x.is_text()) return truth(layout.inherits("complex"));
  return literal_index(layout.is_matrix)
             ? truth(layout.is_matrix == "0")
             : single(Type::logical, call.code.let_int("!" + layout.is_matrix));
}

const Builtins kBuiltins = {
    {"typeof", "x", type_name},
    {"is.vector", "x", is_vector},
    {"length", "x", [](Call& call) { return length_value(call.value("x").length); }},
    {"names", "x", names},
    {"names<-", "x value", set_names},
    {"unname", "obj", unname},
    // For compiled forms whose result has names that they cannot spell.
    {".with_some_names", "x",
     [](Call& call) {
       Value x = call.numbers("x");
       x.layout.names = Labels::uncertain();
       return x;
     }},
    {"drop", "x", drop},
    {"as.numeric", "x", as_type<Type::float64>},
    {"as.double", "x", as_type<Type::float64>},
    {"as.integer", "x", as_type<Type::integer>},
    {"as.logical", "x", as_type<Type::logical>},
    {"as.vector", "x", as_vector},
    {"is.logical", "x", has_type<Type::logical, Type::logical>},
    {"is.integer", "x", has_type<Type::integer, Type::integer>},
    {"is.double", "x", has_type<Type::float64, Type::float64>},
    {"is.numeric", "x", has_type<Type::integer, Type::float64>},
    {"is.null", "x", is_null},
    {"is.matrix", "x", is_matrix},
    {"invisible", "x", [](Call& call) { return call.has("x") ? call.value("x") : Value(); }},
    {"identity", "x", identity},
    {"force", "x", identity},
};

}  // namespace
}  // namespace gpufuse::translate
