// Functions that make and multiply matrices.
#include <algorithm>

#include "translate/accumulator.h"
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

// A vector as a matrix of one column.
Value as_column(Call& call, const char* parameter) {
  const Value x = call.numbers(parameter);
  if (x.maybe_matrix()) {
    require_matrix(call.code, x);
    Value result = x;
    result.layout.is_matrix = "1";
    return result;
  }
  Value result = as_matrix(x, x.length, kOne);
  result.layout.row_names = x.layout.names;
  return result;
}

Value transposed(Code& code, const Value& x) {
  Value result = matrix_of(code, x.type, x.layout.cols, x.layout.rows, {&x}, 1,
                           [x](const Text& r, const Text& c) { return x.at(c, r); });
  result.runtime_type = x.runtime_type;
  result.layout.row_names = x.layout.col_names;
  result.layout.col_names = x.layout.row_names;
  return result;
}

Value product(Code& code, Value x, Value y) {
  require_equal(code, x.layout.cols, y.layout.rows, "the arguments are not conformable");
  const Extent inner = x.layout.cols.known >= 0 ? x.layout.cols : y.layout.rows;
  const Extent rows = x.layout.rows;
  const Extent cols = y.layout.cols;
  // An operand's elements are read once for each row or column of the other.
  if (cols.known != 1) x = x.loops ? materialised(code, x) : worth_keeping(code, x);
  if (rows.known != 1) y = y.loops ? materialised(code, y) : worth_keeping(code, y);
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
  result.loops = result.weight > 0;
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
      given_x.maybe_matrix() ? as_column(call, "x") : as_matrix(given_x, kOne, given_x.length);
  Value y =
      given_y.maybe_matrix() ? as_column(call, "y") : as_matrix(given_y, given_y.length, kOne);
  if (!given_y.maybe_matrix() && x.layout.cols.known == 1 && !y.length.may_be(1)) {
    y = as_matrix(y, kOne, y.length);
  } else if (!given_x.maybe_matrix() && y.layout.rows.known == 1 && !x.length.may_be(1)) {
    x = as_matrix(x, x.length, kOne);
  }
  return product(code, x, y);
}

Value cross_product(Call& call) {
  const bool alone = !call.has("y") || call.value("y").kind == Value::Kind::null;
  Value x = as_column(call, "x");
  Value y = as_column(call, alone ? "x" : "y");
  if (!call.numbers("x").maybe_matrix()) x.layout.row_names = {};
  if (!call.numbers(alone ? "x" : "y").maybe_matrix()) y.layout.row_names = {};
  if (call.name == "crossprod") return product(call.code, transposed(call.code, x), y);
  if (call.numbers("x").maybe_matrix() != call.numbers(alone ? "x" : "y").maybe_matrix()) {
    call.code.refuse("it needs two matrices or two vectors");
  }
  return product(call.code, x, transposed(call.code, y));
}

Labels bound_labels(Code& code, const ArgumentList& arguments, const std::vector<Value>& parts,
                    bool by_row) {
  std::vector<Text> labels;
  bool named = false;
  bool known = true;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const Syntax* syntax = arguments[p].promise->syntax;
    const Layout& layout = parts[p].layout;
    if (arguments[p].name == "deparse.level") code.refuse("`deparse.level` is not supported");
    if (parts[p].kind == Value::Kind::null) continue;
    if (parts[p].maybe_matrix()) {
      known = false;
      named |= !(by_row ? layout.row_names : layout.col_names).none();
      continue;
    }
    const bool is_symbol = syntax != nullptr && syntax->kind == Syntax::Kind::symbol;
    labels.push_back(arguments[p].name.empty() && is_symbol ? syntax->name : arguments[p].name);
    named |= !labels.back().empty();
  }
  return !named ? Labels() : known ? Labels::of(std::move(labels)) : Labels::uncertain();
}

// cbind(), and rbind() as its transpose.
Value bind(Call& call) {
  Code& code = call.code;
  const bool by_row = call.name == "rbind";
  const std::vector<Value> given = call.dot_values();
  std::vector<Value> parts;
  std::optional<Extent> height;
  Labels side_names;
  for (const Value& value : given) {
    if (value.kind == Value::Kind::null) continue;
    Value part = numbers(code, value);
    if (part.maybe_matrix()) {
      require_matrix(code, part);
      part.layout.is_matrix = "1";
      if (by_row) part = transposed(code, part);
    } else if (part.length.may_be(0)) {
      code.require(part.length.code + " > 0", "a vector is empty");
    }
    if (part.maybe_matrix() || !part.is_single()) {
      const Extent own = part.maybe_matrix() ? part.layout.rows : part.length;
      if (height) require_equal(code, *height, own, "the lengths differ");
      if (!height || own.known >= 0) height = own;
    }
    if (!part.layout.names.none() || !part.layout.row_names.none())
      side_names = Labels::uncertain();
    parts.push_back(std::move(part));
  }
  if (parts.empty()) return {};
  const Extent rows = height.value_or(kOne);
  Extent cols = Extent::of(0);
  for (Value& part : parts) {
    cols = sum_of(code, cols, part.maybe_matrix() ? part.layout.cols : kOne);
    if (part.maybe_matrix()) continue;
    const bool positive = part.positive;
    part = rearranged(code, part, rows,
                      [part](const Text& i) { return part.at(part.is_single() ? "0" : i); });
    part.positive = positive;
  }
  Value result = as_matrix(concatenated(code, parts, std::vector<Text>(parts.size())), rows, cols);
  const auto is_matrix = [](const Value& part) { return part.maybe_matrix(); };
  if (parts.size() == 2 && std::none_of(parts.begin(), parts.end(), is_matrix)) {
    // A two-column subscript reads each column by number, which needs no search for its part.
    set_cell(code, result, [parts, result, &code](const Text& r, const Text& c) {
      const std::optional<Index> p = literal_index(c);
      if (!p || *p >= static_cast<Index>(parts.size())) return result.at(r, c);
      return code.let(result.type, conversion_code(parts[*p].at(r), parts[*p].type, result.type));
    });
  }
  result.layout.row_names = side_names;
  result.layout.col_names = bound_labels(code, call.dots(), given, by_row);
  return by_row ? transposed(code, result) : result;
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
  Value result =
      matrix_of(code, x.type, rows, cols, {&x}, 1, [=, &code](const Text& r, const Text& c) {
        return x.at(code.let_int(text(r, " + ", cols.code, " - 1 - ", c)));
      });
  result.runtime_type = x.runtime_type;
  result.positive = x.positive;
  return result;
}

Value outer(Call& call) {
  Code& code = call.code;
  const Value x = worth_keeping(code, call.numbers("X"));
  const Value y = worth_keeping(code, call.numbers("Y"));
  if (x.maybe_matrix() || y.maybe_matrix()) code.refuse("it needs two vectors");
  const auto spread = [&](const Value& from, bool down) {
    Value grid = matrix_of(code, from.type, x.length, y.length, {&from}, 1,
                           [=](const Text& r, const Text& c) { return from.at(down ? r : c); });
    grid.runtime_type = from.runtime_type;
    grid = without_attributes(grid);
    grid.layout.names = uncertain_if(from.layout.names);
    return grid;
  };
  const Value xs = spread(x, true);
  const Value ys = spread(y, false);
  Value values;
  if (!call.has("FUN") || call.value("FUN").strings == std::vector<Text>{"*"}) {
    values = elementwise(code, "*", {converted(code, xs, Type::float64), ys});
  } else {
    ArgumentList arguments = {{"", Translator::ready(xs)}, {"", Translator::ready(ys)}};
    arguments.insert(arguments.end(), call.dots().begin(), call.dots().end());
    values = numbers(code, call.translator.call(call.function("FUN"), arguments, call.caller));
    require_equal(code, values.length, xs.length, "`FUN` gives the wrong length");
  }
  Value result = as_matrix(values, x.length, y.length);
  result.layout.row_names = x.layout.names;
  result.layout.col_names = y.layout.names;
  return result;
}

}  // namespace

Builtins matrix_builtins() {
  return {
      {"matrix", "data nrow ncol byrow", make_matrix},
      {"as.matrix", "x", [](Call& call) { return as_column(call, "x"); }},
      {"t", "x", [](Call& call) { return transposed(call.code, as_column(call, "x")); }},
      {"%*%", "x y", multiply},
      {"crossprod", "x y", cross_product},
      {"tcrossprod", "x y", cross_product},
      {"cbind", "...", bind},
      {"rbind", "...", bind},
      {"embed", "x dimension", embed},
      {"outer", "X Y FUN ...", outer},
  };
}

}  // namespace gpufuse::translate
