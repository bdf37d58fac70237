// Types and attributes.
#include <cmath>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

Value dimensions(Call& call) {
  const Value x = call.value("x");
  if (!x.maybe_matrix()) return {};
  call.code.require(x.layout.is_matrix, "a matrix has become a vector");
  Value rows = length_value(x.layout.rows);
  Value cols = length_value(x.layout.cols);
  if (call.name == "dim") return concatenated(call.code, {rows, cols}, {"", ""});
  return call.name == "nrow" ? rows : cols;
}

Value set_dimensions(Call& call) {
  Code& code = call.code;
  const Value x = call.numbers("x");
  if (call.value("value").kind == Value::Kind::null) return without_attributes(x);
  const Value sizes = call.numbers("value");
  if (sizes.length.known != 2) code.refuse("arrays must have two dimensions");
  const auto side = [&](int i) {
    return as_extent(
        code, sizes.known ? number((*sizes.known)[i]) : single(sizes.type, sizes.at(text(i))));
  };
  const Extent rows = side(0);
  const Extent cols = side(1);
  require_equal(code, product_of(code, rows, cols), x.length,
                "the dimensions do not fit the length");
  return as_matrix(x, rows, cols);
}

Value names(Call& call) {
  const Labels labels = call.value("x").layout.names;
  if (labels.unknown) call.code.refuse("the names are not known before the function runs");
  return labels.known ? string_value(*labels.known) : Value();
}

Value set_names(Call& call) {
  Value x = call.value("x");
  const Value given = call.value("value");
  if (x.kind != Value::Kind::numbers && (x.kind != Value::Kind::list || x.object >= 0)) {
    call.code.refuse("it needs a vector");
  }
  x.layout.names = {};
  if (given.kind == Value::Kind::null) return x;
  if (given.kind != Value::Kind::strings || given.length != x.length) {
    call.code.refuse("it needs one name for each element");
  }
  x.layout.names = Labels::of(given.strings);
  return x;
}

Value identity(Call& call) { return call.value("x"); }

Value unname(Call& call) {
  Value x = call.value("obj");
  if (x.kind == Value::Kind::list && x.maybe_matrix()) call.code.refuse("it needs a vector");
  x.layout.names = x.layout.row_names = x.layout.col_names = {};
  return x;
}

Value drop(Call& call) {
  Value x = call.numbers("x");
  const Layout layout = x.layout;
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

template <Type type>
Value as_type(Call& call) {
  const Value x = call.numbers("x");
  if (x.is_known_single() && type == Type::integer && std::abs(x.known->front()) < INT_MAX) {
    return number(static_cast<int>(x.known->front()), type);
  }
  return without_attributes(converted(call.code, x, type));
}

// Whether the type is from `low` to `high`.
template <Type low, Type high>
Value has_type(Call& call) {
  const Value x = call.value("x");
  if (x.kind != Value::Kind::numbers) return truth(false);
  if (x.maybe_null) call.code.require(x.length.code + " > 0", "the vector may be NULL");
  if (x.runtime_type.empty()) return truth(x.type >= low && x.type <= high);
  return single(Type::logical,
                call.code.let_int(text(x.runtime_type, " >= ", type_code(low), " && ",
                                       x.runtime_type, " <= ", type_code(high))));
}

Value is_null(Call& call) {
  const Value x = call.value("x");
  if (x.kind == Value::Kind::null || !x.maybe_null) return truth(x.kind == Value::Kind::null);
  call.code.refuse("whether it is NULL depends on the path that the code takes");
}

Value is_matrix(Call& call) {
  const Value x = call.value("x");
  if (x.kind != Value::Kind::numbers) return truth(false);
  const Text& test = x.layout.is_matrix;
  return literal_index(test) ? truth(test == "1") : single(Type::logical, test);
}

const Builtins kBuiltins = {
    {"length", "x", [](Call& call) { return length_value(call.value("x").length); }},
    {"dim", "x", dimensions},
    {"nrow", "x", dimensions},
    {"ncol", "x", dimensions},
    {"dim<-", "x value", set_dimensions},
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
    {"as.vector", "x",
     [](Call& call) {
       return call.value("x").kind == Value::Kind::null ? Value()
                                                        : without_attributes(call.numbers("x"));
     }},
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
