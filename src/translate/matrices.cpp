// Functions that make matrices.
#include <algorithm>

#include "translate/arrays.h"
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

const Extent kOne = Extent::of(1);

Extent other_side(Code& code, const Extent& length, const Extent& side) {
  if (side.known == 1) return length;
  if (side.known == 0) code.refuse("the matrix is empty");
  if (length.known >= 0 && side.known > 0) return Extent::of(divide_up(length.known, side.known));
  code.require(side.code + " > 0", "the matrix is empty");
  return Extent::varying(
      code.let_int(text("((i64)", length.code, " + ", side.code, " - 1) / ", side.code)),
      length.most);
}

Value make_matrix(Call& call) {
  Code& code = call.code;
  if (call.has("data") && call.value("data").kind == Value::Kind::null)
    code.refuse("`data` is NULL");
  const Value data = call.numbers("data", number(na_real(), Type::logical));
  Extent rows = call.has("nrow") ? as_extent(code, call.numbers("nrow")) : data.length;
  Extent cols = call.has("ncol") ? as_extent(code, call.numbers("ncol")) : kOne;
  if (call.has("nrow") && !call.has("ncol")) cols = other_side(code, data.length, rows);
  if (call.has("ncol") && !call.has("nrow")) rows = other_side(code, data.length, cols);
  const bool by_row = call.flag("byrow", false);
  const Extent length = product_of(code, rows, cols);
  if (!data.is_single() && data.length != length) {
    code.require(text(data.length.code, " > 0 && ", length.code, " >= ", data.length.code, " && ",
                      length.code, " % max(", data.length.code, ", 1) == 0"),
                 "the data do not fill the matrix evenly");
  }
  const auto element = [=, &code](const Text& i) {
    return data.at(recycled(code, i, data.length, length));
  };
  if (!by_row) return as_matrix(rearranged(code, data, length, element), rows, cols);
  Value result = matrix_of(
      code, data.type, rows, cols, {&data}, 2,
      [=](const Text& r, const Text& c) { return element(plus(c, times(r, cols.code))); });
  result.runtime_type = data.runtime_type;
  return result;
}

// The class survives, and the names of the sides change places.
Value transpose(Call& call) {
  const Value x = call.numbers("x");
  if (x.layout.sides.size() > 2)
    call.code.refuse("it needs a matrix, and has an array", "use aperm()");
  Value result = transposed(call.code, as_column(call.code, x));
  if (x.layout.inherits("table")) result.layout.classes = x.layout.classes;
  result.layout.maybe_table = x.layout.maybe_table;
  const Labels& titles = x.layout.side_names;
  result.layout.side_names =
      !titles.known ? titles : Labels::of({x.maybe_matrix() ? titles.at(1) : "", titles.at(0)});
  return result;
}

Value embed(Call& call) {
  Code& code = call.code;
  const Value x = call.numbers("x");
  if (x.maybe_matrix()) code.refuse("it needs a vector");
  const Value dimension = call.numbers("dimension", number(1));
  const Extent cols = as_extent(code, dimension);
  code.require(text(cols.code, " == ", dimension.at("0"), " && ", cols.code, " >= 1 && ", cols.code,
                    " <= ", x.length.code),
               "the dimension is out of range");
  const Extent rows =
      x.length.known >= cols.known && cols.known >= 0
          ? Extent::of(x.length.known - cols.known + 1)
          : Extent::varying(code.let_int(text(x.length.code, " - ", cols.code, " + 1")),
                            x.length.most);
  Value result = rearranged_matrix(code, x, rows, cols, [=, &code](const Text& r, const Text& c) {
    return x.at(code.let_int(text(r, " + ", cols.code, " - 1 - ", c)));
  });
  result.positive = x.positive;
  return result;
}

const Builtins kBuiltins = {
    {"matrix", "data nrow ncol byrow dimnames",
     [](Call& call) {
       const Value x = make_matrix(call);
       return call.has("dimnames") ? with_dimnames(call, x, call.value("dimnames")) : x;
     }},
    {"as.matrix", "x", [](Call& call) { return as_column(call.code, call.numbers("x")); }},
    {"t", "x", transpose},
    {"embed", "x dimension", embed},
};

}  // namespace
}  // namespace gpufuse::translate
