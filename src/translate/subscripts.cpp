// Reading parts of vectors and matrices.
#include "translate/selection.h"

namespace gpufuse::translate {
namespace {

Value column(Code& code, const Value& matrix, const Text& col) {
  Value result = rearranged(code, matrix, matrix.layout.rows,
                            [=](const Text& r) { return matrix.at(r, col); });
  result.positive = matrix.positive;
  return result;
}

// x[cbind(i, j)]
Selection select_pairs(Code& code, const Value& x, const Value& given) {
  require_matrix(code, x);
  require_matrix(code, given);
  require_equal(code, given.layout.cols, Extent::of(2), "a matrix subscript must have two columns");
  const Value first = column(code, given, "0");
  const Value second = column(code, given, "1");
  const Value rows = select(code, &first, x.layout.rows, {}, Bounds::strict).positions;
  const Value cols = select(code, &second, x.layout.cols, {}, Bounds::strict).positions;
  Selection selection;
  selection.inside = true;
  selection.positions = lazy(code, Type::integer, rows.length, {&rows, &cols}, 2,
                             [=, &code, height = x.layout.rows.code](const Text& i) {
                               return code.let_int(plus(rows.at(i), times(cols.at(i), height)));
                             });
  return selection;
}

Value gathered(Code& code, const Value& x, const Selection& selection) {
  const Value& positions = selection.positions;
  if (x.known && positions.known) {
    std::vector<double> values;
    for (const double p : *positions.known) {
      values.push_back(p >= 0 && p < x.length.known ? (*x.known)[static_cast<Index>(p)]
                                                    : na_real());
    }
    return constants(code, x.type, std::move(values));
  }
  const auto guarded = [x, &code](const Text& test, const Text& i) {
    Text element = code.let(x.type, about(x.type).na);
    const Code::Block block(code, text("if (", test, ")"));
    code.line(element, " = ", x.at(i), ";");
    return element;
  };
  const auto element = [=, inside = selection.inside](const Text& i) {
    const Text position = positions.at(i);
    return inside ? x.at(position)
                  : guarded(text("(u32)", position, " < (u32)", x.length.code), position);
  };
  Value result = rearranged(code, x, positions.length, element, {&positions});
  result.positive = x.positive && selection.inside;
  if (const ValuePtr mask = selection.mask; mask && !mask->id.empty()) {
    result.mask = mask;
    result.reads.insert(result.reads.end(), mask->reads.begin(), mask->reads.end());
    result.dense = std::make_shared<Value>(rearranged(code, x, x.length, [=](const Text& i) {
      return guarded(mask->at(i) + " != GF_NA_INT", i);
    }));
  }
  return result;
}

std::pair<Selection, Selection> select_sides(Code& code, const Value& x,
                                             const std::vector<ValuePtr>& subscripts) {
  require_matrix(code, x);
  const Layout& layout = x.layout;
  return {select(code, subscripts[0].get(), layout.rows, layout.row_names, Bounds::strict),
          select(code, subscripts[1].get(), layout.cols, layout.col_names, Bounds::strict)};
}

Value submatrix(Code& code, const Value& x, const Selection& rows, const Selection& cols,
                bool drops) {
  const Extent& height = rows.length();
  const Extent& width = cols.length();
  Value result =
      rearranged_matrix(code, x, height, width,
                        [x, i = rows.positions, j = cols.positions](const Text& r, const Text& c) {
                          const Text row = i.at(r);
                          return x.at(row, j.at(c));
                        },
                        {&rows.positions, &cols.positions});
  result.positive = x.positive;
  const Labels row_names = result.layout.row_names = rows.labels(x.layout.row_names);
  const Labels col_names = result.layout.col_names = cols.labels(x.layout.col_names);
  if (!drops || (!height.may_be(1) && !width.may_be(1))) return result;

  Labels names = row_names.none() && col_names.none() ? Labels() : Labels::uncertain();
  if (height.known == 1 && !width.may_be(1)) names = col_names;
  if (width.known == 1 && !height.may_be(1)) names = row_names;
  // One element keeps a name only if just one side has names.
  if (result.is_single() && x.layout.row_names.known && x.layout.col_names.known) names = {};
  if (result.is_single() && row_names.none() != col_names.none()) {
    names = row_names.none() ? col_names : row_names;
  }
  if (height.known == 1 || width.known == 1) {
    result = without_attributes(result);
  } else {
    result.layout.is_matrix = code.let_int(text(height.code, " != 1 && ", width.code, " != 1"));
  }
  result.layout.names = names;
  return result;
}

Value bracket(Call& call) {
  ArgumentList arguments = call.dots();
  if (arguments.empty()) call.code.refuse("it has no arguments");
  Value x = call.translator.force(arguments[0].promise);
  arguments.erase(arguments.begin());
  const std::vector<ValuePtr> subscripts = subscripts_of(call.translator, arguments);
  if (x.kind == Value::Kind::null) return x;
  if (call.name == "[") {
    if (x.kind == Value::Kind::list) return frame_part(call, x, subscripts);
    return vector_part(call.code, numbers(call.code, x), subscripts, call.flag("drop", true));
  }
  if (subscripts.empty() || std::count(subscripts.begin(), subscripts.end(), nullptr) > 0) {
    call.code.refuse("a subscript is missing");
  }
  if (x.kind == Value::Kind::list && subscripts.size() == 1) {
    return list_subscript(call.translator, x, *subscripts[0]);
  }
  check_single_subscripts(call.code, subscripts);
  const Value values = numbers(call.code, x);
  const Value found =
      gathered(call.code, values, select_elements(call.code, values, subscripts, Bounds::strict));
  Value result = single(found.type, only_element(call.code, found, found.type));
  result.runtime_type = found.runtime_type;
  return found.is_known_single() ? found : result;
}

Value which(Call& call) {
  Code& code = call.code;
  const Value x = call.numbers("x");
  if (x.type != Type::logical) code.refuse("the argument is not logical");
  const Value positions = select_where(code, x, false).positions;
  Value result = rearranged(code, positions, positions.length, [=, &code](const Text& i) {
    return code.let_int(positions.at(i) + " + 1");
  });
  result.positive = true;
  result.layout.names = uncertain_if(x.layout.names);
  return result;
}

const Builtins kBuiltins = {
    {"[", "... drop", bracket}, {"[[", "...", bracket}, {"which", "x", which}};

}  // namespace

std::vector<ValuePtr> subscripts_of(Translator& translator, const ArgumentList& arguments) {
  std::vector<ValuePtr> subscripts;
  for (const Argument& argument : arguments) {
    if (!argument.name.empty()) refuse_argument(translator.code, argument.name);
    subscripts.push_back(
        argument.promise ? std::make_shared<Value>(translator.force(argument.promise)) : nullptr);
  }
  return subscripts;
}

Selection select_elements(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts,
                          Bounds bounds) {
  if (subscripts.size() > 2) code.refuse("arrays may have at most two dimensions");
  if (subscripts.size() < 2) {
    const Value* subscript = subscripts.empty() ? nullptr : subscripts[0].get();
    if (subscript != nullptr && x.maybe_matrix() && subscript->maybe_matrix() &&
        subscript->type != Type::logical && subscript->layout.cols.may_be(2)) {
      return select_pairs(code, x, *subscript);
    }
    return select(code, subscript, x.length, x.layout.names, bounds);
  }
  const auto sides = select_sides(code, x, subscripts);
  const Value& rows = sides.first.positions;
  const Value& cols = sides.second.positions;
  Selection selection;
  selection.inside = true;
  selection.positions =
      matrix_of(code, Type::integer, rows.length, cols.length, {&rows, &cols}, 2,
                [=, &code, height = x.layout.rows.code](const Text& r, const Text& c) {
                  return code.let_int(plus(rows.at(r), times(cols.at(c), height)));
                });
  return selection;
}

Value vector_part(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts, bool drops) {
  if (subscripts.size() == 2) {
    const auto [rows, cols] = select_sides(code, x, subscripts);
    return submatrix(code, x, rows, cols, drops);
  }
  if (subscripts.empty() || (subscripts.size() == 1 && !subscripts[0])) return x;
  if (x.maybe_null) code.require(x.length.code + " > 0", "the vector is NULL");
  const Selection selection = select_elements(code, x, subscripts, Bounds::loose);
  Value result = gathered(code, x, selection);
  result.layout.names = selection.labels(x.layout.names);
  return result;
}

void check_single_subscripts(Code& code, const std::vector<ValuePtr>& subscripts) {
  for (const ValuePtr& subscript : subscripts) {
    if (!subscript || subscript->negated ||
        (subscript->kind == Value::Kind::numbers && subscript->type == Type::logical)) {
      code.refuse("the subscript of `[[` must be a positive number or a name");
    }
    require_equal(code, subscript->length, Extent::of(1), "`[[` needs a single subscript");
  }
}

}  // namespace gpufuse::translate
