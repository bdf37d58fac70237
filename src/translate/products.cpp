// Matrix products and outer().
#include "translate/accumulator.h"
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

const Extent kOne = Extent::of(1);

Value product(Code& code, Value x, Value y) {
  require_equal(code, x.layout.cols, y.layout.rows, "the arguments are not conformable");
  const Extent inner = x.layout.cols.known >= 0 ? x.layout.cols : y.layout.rows;
  const Extent rows = x.layout.rows;
  const Extent cols = y.layout.cols;
  // An operand's elements are read once for each row or column of the other.
  if (cols.known != 1) x = x.loops ? materialised(code, x) : stored_if_costly(code, x);
  if (rows.known != 1) y = y.loops ? materialised(code, y) : stored_if_costly(code, y);
  const auto term = [x, y, &code](const Text& r, const Text& k, const Text& c) {
    const Text a = conversion_code(x.at(r, k), x.type, Type::float64);
    const Text b = conversion_code(y.at(k, c), y.type, Type::float64);
    return code.let(Type::float64, text(a, " * ", b));
  };
  const auto cell = [=, &code](const Text& r, const Text& c) {
    if (inner.most > kShort && rows.most <= kShort && cols.most <= kShort) {
      Accumulator total = Accumulator::sum(code, Type::float64);
      total.add(
          lazy(code, Type::float64, inner, {}, 1, [&](const Text& k) { return term(r, k, c); }));
      return total.result("total");
    }
    Text total = code.let(Type::float64, "0");
    code.loop(inner, [&](const Text& k) { code.line(total, " += ", term(r, k, c), ";"); });
    return total;
  };
  Value result = matrix_of(code, Type::float64, rows, cols, {&x, &y}, 2, cell);
  result.loops = result.statements > 0;
  result.layout.row_names = x.layout.row_names;
  result.layout.col_names = y.layout.col_names;
  return result;
}

// Beside a matrix, a vector is a row or a column, whichever conforms.
Value multiply(Call& call) {
  Code& code = call.code;
  const Value given_x = call.numbers("x");
  const Value given_y = call.numbers("y");
  Value x =
      given_x.maybe_matrix() ? as_column(code, given_x) : as_matrix(given_x, kOne, given_x.length);
  Value y =
      given_y.maybe_matrix() ? as_column(code, given_y) : as_matrix(given_y, given_y.length, kOne);
  if (!given_y.maybe_matrix() && x.layout.cols.known == 1 && !y.length.may_be(1)) {
    y = as_matrix(y, kOne, y.length);
  } else if (!given_x.maybe_matrix() && y.layout.rows.known == 1 && !x.length.may_be(1)) {
    x = as_matrix(x, x.length, kOne);
  }
  return product(code, x, y);
}

Value cross_product(Call& call) {
  const bool alone = !call.has("y") || call.value("y").kind == Value::Kind::null;
  const Value given_x = call.numbers("x");
  const Value given_y = alone ? given_x : call.numbers("y");
  // A vector's names do not reach the result.
  const auto operand = [&](const Value& given) {
    return as_column(call.code, given.maybe_matrix() ? given : without_attributes(given));
  };
  const Value x = operand(given_x);
  const Value y = operand(given_y);
  if (call.name == "crossprod") return product(call.code, transposed(call.code, x), y);
  if (given_x.maybe_matrix() != given_y.maybe_matrix()) {
    call.code.refuse("it needs two matrices or two vectors");
  }
  return product(call.code, x, transposed(call.code, y));
}

Value outer(Call& call) {
  Code& code = call.code;
  const Value x = stored_if_costly(code, call.numbers("X"));
  const Value y = stored_if_costly(code, call.numbers("Y"));
  if (x.maybe_matrix() || y.maybe_matrix()) code.refuse("it needs two vectors");
  const auto spread = [&](const Value& from, bool down) {
    Value grid = without_attributes(
        rearranged_matrix(code, from, x.length, y.length,
                          [=](const Text& r, const Text& c) { return from.at(down ? r : c); }));
    grid.layout.names = uncertain_if(from.layout.names);
    return grid;
  };
  const Value xs = spread(x, true);
  const Value ys = spread(y, false);
  Value values;
  if (!call.has("FUN") || call.value("FUN").strings == std::vector<Text>{"*"}) {
    values = elementwise(code, "*", {converted(code, xs, Type::float64), ys});
  } else {
    values = numbers(code, call.invoke(call.function("FUN"), {xs, ys}));
    require_equal(code, values.length, xs.length, "`FUN` gives the wrong length");
  }
  Value result = as_matrix(values, x.length, y.length);
  result.layout.row_names = x.layout.names;
  result.layout.col_names = y.layout.names;
  return result;
}

const Builtins kBuiltins = {
    {"%*%", "x y", multiply},
    {"crossprod", "x y", cross_product},
    {"tcrossprod", "x y", cross_product},
    {"outer", "X Y FUN ...", outer},
};

}  // namespace
}  // namespace gpufuse::translate
