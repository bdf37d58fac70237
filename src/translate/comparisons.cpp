// What the forms of identical() and dist() are written over.
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

// .same_attributes(x, y), for vectors and matrices.
Value same_attributes(Call& call) {
  Code& code = call.code;
  const auto layout_of = [&](const char* parameter) {
    const Value x = call.value(parameter);
    const Layout& layout = x.layout;
    const bool has_more = layout.captured >= 0 && call.translator.captures
                                                          .computed(code, "has_other_attributes",
                                                                    {object_value(layout.captured)})
                                                          .at("0") == "1";
    if (x.kind == Value::Kind::list || x.kind == Value::Kind::function || has_more ||
        (!layout.is_plain() && !x.is_text())) {
      code.refuse("only plain vectors and matrices can be compared", "use as.vector() on them");
    }
    if (layout.names.unknown || layout.row_names.unknown || layout.col_names.unknown) {
      code.refuse("the names are not known before the function runs", "use unname()");
    }
    return layout;
  };
  const Layout a = layout_of("x");
  const Layout b = layout_of("y");
  if (!(a.names == b.names && a.row_names == b.row_names && a.col_names == b.col_names)) {
    return truth(false);
  }
  if (a.is_matrix == "0" && b.is_matrix == "0") return truth(true);
  return single(Type::logical,
                code.let_int(text(a.is_matrix, " == ", b.is_matrix, " && (!", a.is_matrix, " || (",
                                  a.rows.code, " == ", b.rows.code, " && ", a.cols.code,
                                  " == ", b.cols.code, "))")));
}

// A "dist" holds the columns of the lower triangle.
Value square_of_distances(Call& call, const Next& next) {
  Code& code = call.code;
  const Value x = call.value("x");
  if (!x.layout.inherits("dist")) return next(call);
  const ValuePtr size = x.layout.attribute("Size");
  if (!size)
    code.refuse("the number of points is not known", "use as.matrix() on dist()'s own result");
  const Extent n = as_extent(code, forced(*size));
  const Value values = converted(code, x, Type::float64);
  Value square =
      matrix_of(code, Type::float64, n, n, {&values}, 6, [=, &code](const Text& r, const Text& c) {
        Text element = code.let(Type::float64, "0.0");
        const Text low = code.let_int(text("min(", r, ", ", c, ")"));
        const Code::Block block(code, text("if (", r, " != ", c, ")"));
        const Text position = code.let_int(text("(i64)", low, " * (2 * ", n.code, " - ", low,
                                                " - 3) / 2 + max(", r, ", ", c, ") - 1"));
        code.line(element, " = ", values.at(position), ";");
        return element;
      });
  Labels labels = Labels::uncertain();
  if (const ValuePtr given = x.layout.attribute("Labels")) {
    const Value own = forced(*given);
    if (own.kind == Value::Kind::strings) labels = Labels::of(own.strings);
  } else if (n.known >= 0) {
    std::vector<Text> numbers;
    for (Index i = 1; i <= n.known; ++i) numbers.push_back(text(i));
    labels = Labels::of(std::move(numbers));
  }
  square.layout.row_names = square.layout.col_names = labels;
  return square;
}

const Builtins kBuiltins = {{".same_attributes", "x y", same_attributes}};

const Methods kMethods = {{"as.matrix", square_of_distances}};

}  // namespace
}  // namespace gpufuse::translate
