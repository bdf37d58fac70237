// Functions that make matrices.
#include <algorithm>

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
      part = as_column(code, part);
      if (by_row) part = transposed(code, part);
    } else {
      require_nonempty(code, part.length, "a vector is empty");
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
    // x[cbind(i, j)] reads each column by a literal number, and so can go straight to that
    // argument.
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
  Value result = rearranged_matrix(code, x, rows, cols, [=, &code](const Text& r, const Text& c) {
    return x.at(code.let_int(text(r, " + ", cols.code, " - 1 - ", c)));
  });
  result.positive = x.positive;
  return result;
}

const Builtins kBuiltins = {
    {"matrix", "data nrow ncol byrow", make_matrix},
    {"as.matrix", "x", [](Call& call) { return as_column(call.code, call.numbers("x")); }},
    {"t", "x",
     [](Call& call) { return transposed(call.code, as_column(call.code, call.numbers("x"))); }},

    {"cbind", "...", bind},
    {"rbind", "...", bind},
    {"embed", "x dimension", embed},
};

}  // namespace
}  // namespace gpufuse::translate
