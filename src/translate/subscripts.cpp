// Reading parts of vectors and matrices.
#include "translate/arrays.h"
#include "translate/codes.h"
#include "translate/frames.h"
#include "translate/labels.h"

namespace gpufuse::translate {
namespace {

Value column(Code& code, const Value& matrix, const Text& col) {
  Value result = rearranged(code, matrix, matrix.layout.rows,
                            [=](const Text& r) { return matrix.at(r, col); });
  result.positive = matrix.positive;
  return result;
}

// x[cbind(i, j)], with a column for each side.
Selection select_cells(Code& code, const Value& x, const Value& given) {
  const std::vector<Side> sides = sides_of(code, x);
  require_matrix(code, given);
  require_equal(code, given.layout.cols, Extent::of(sides.size()),
                "a matrix subscript must have a column for each dimension");
  std::vector<Value> along;
  for (const Side& side : sides) {
    const Value numbers = column(code, given, text(along.size()));
    along.push_back(select(code, &numbers, side.extent, {}, Bounds::strict).positions);
  }
  Sources sources;
  for (const Value& positions : along) sources.push_back(&positions);
  Selection selection;
  selection.inside = true;
  selection.positions = lazy(code, Type::integer, along[0].length, sources, 2,
                             [=, &code, strides = strides_of(sides)](const Text& i) {
                               Text position = "0";
                               for (std::size_t k = 0; k < along.size(); ++k) {
                                 position = plus(position, times(along[k].at(i), strides[k]));
                               }
                               return code.let_int(position);
                             });
  return selection;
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
  result.at_most = x.at_most;
  result.origin.is_whole = false;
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

// A part of a table is a table while it is an array.
Value keep_table(Value part, const Value& x, bool is_array, bool may_be_array) {
  if (is_array) {
    part.layout.sides = x.layout.sides;
    part.layout.side_names = x.layout.side_names;
    if (x.layout.inherits("table")) part.layout.classes = x.layout.classes;
  }
  const bool is_special =
      !x.layout.sides.empty() || x.layout.inherits("table") || !x.layout.side_names.none();
  part.layout.maybe_table = may_be_array && (x.layout.maybe_table || (is_special && !is_array));
  return part;
}

Value part_of_numbers(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts,
                      bool drops) {
  if (subscripts.size() > 2) return array_part(code, x, subscripts, drops);
  if (subscripts.size() == 2) {
    const auto [rows, cols] = select_sides(code, x, subscripts);
    const Value part = submatrix(code, x, rows, cols, drops);
    return keep_table(part, x, part.layout.is_matrix == "1", part.maybe_matrix());
  }
  const Selection selection = select_elements(code, x, subscripts, Bounds::loose);
  Value part = gathered(code, x, selection);
  part.layout.names = selected_labels(code, selection, x.layout.names);
  if (x.maybe_null) {
    // Any part of NULL is NULL.
    const Text state = code.let_int(null_state_of(x));
    code.require(text(state, " == 0 || ", part.length.code, " == 0"), "the vector is NULL");
    part.maybe_null = part.length.may_be(0);
    part.null_state = state;
  }
  if (x.layout.sides.size() != 1 && !x.layout.maybe_table) return part;
  const bool is_long = !part.length.may_be(0) && !part.length.may_be(1);
  return keep_table(part, x, is_long || !drops, part.length.most > 1 || !drops);
}

Value bracket(Call& call) {
  ArgumentList arguments = call.dots();
  if (arguments.empty()) call.code.refuse("it has no arguments");
  Value x = call.translator.force(arguments[0].promise);
  arguments.erase(arguments.begin());
  std::vector<ValuePtr> subscripts = subscripts_of(call.translator, arguments);
  if (x.kind == Value::Kind::null) return x;
  if (call.name == "[") {
    if (x.is_frame()) return frame_part(call, x, subscripts);
    if (x.kind == Value::Kind::list) return sublist(call.code, x, subscripts);
    if (x.is_factor() && call.flag("drop", false))
      call.code.refuse("`drop` is not supported for a factor", "use droplevels()");
    return vector_part(call.code, x, subscripts, call.flag("drop", true));
  }
  if (subscripts.empty() || std::count(subscripts.begin(), subscripts.end(), nullptr) > 0) {
    call.code.refuse("a subscript is missing");
  }
  if (x.kind == Value::Kind::list && subscripts.size() == 1) {
    return list_subscript(call.translator, x, *subscripts[0]);
  }
  check_single_subscripts(call.code, subscripts);
  if (x.is_frame() && subscripts.size() == 2) {
    x = list_subscript(call.translator, x, *subscripts[1]);
    subscripts.pop_back();
  }
  x = coded(call.code, x);
  const Value values = numbers(call.code, x.is_coded() ? unclassed(x) : x);
  const Value found =
      gathered(call.code, values, select_elements(call.code, values, subscripts, Bounds::strict));
  Value result = single(found.type, only_element(call.code, found, found.type));
  result.runtime_type = found.runtime_type;
  result.at_most = found.at_most;
  return with_levels_of(found.is_known_single() ? found : result, x);
}

Value which(Call& call) {
  Code& code = call.code;
  const Value x = call.numbers("x");
  if (x.type != Type::logical) code.refuse("the argument is not logical");
  if (call.flag("arr.ind", false) && (x.maybe_matrix() || !x.layout.sides.empty())) {
    return call.helper("rows_and_columns", {x});
  }
  const Selection selection = select_where(code, x, false);
  const Value& positions = selection.positions;
  Value result = rearranged(code, positions, positions.length, [=, &code](const Text& i) {
    return code.let_int(positions.at(i) + " + 1");
  });
  result.positive = true;
  result.layout.names = selected_labels(code, selection, x.layout.names);
  return result;
}

const Builtins kBuiltins = {
    {"[", "... drop", bracket}, {"[[", "...", bracket}, {"which", "x arr.ind", which}};

}  // namespace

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
  if (selection.inside) result.at_most = x.at_most;
  result.origin.is_whole &= selection.is_all;
  if (const ValuePtr mask = selection.mask; mask && !mask->id.empty()) {
    result.mask = mask;
    result.reads.insert(result.reads.end(), mask->reads.begin(), mask->reads.end());
    result.dense = std::make_shared<Value>(rearranged(code, x, x.length, [=](const Text& i) {
      return guarded(mask->at(i) + " != GF_NA_INT", i);
    }));
  }
  return result;
}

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
  if (subscripts.size() > 2) return select_in_array(code, x, subscripts);
  if (subscripts.size() < 2) {
    const Value* subscript = subscripts.empty() ? nullptr : subscripts[0].get();
    const Index rank = x.maybe_matrix() ? 2 : static_cast<Index>(x.layout.sides.size());
    if (subscript != nullptr && rank > 1 && subscript->maybe_matrix() &&
        subscript->kind == Value::Kind::numbers && subscript->type != Type::logical &&
        subscript->layout.cols.may_be(rank)) {
      return select_cells(code, x, *subscript);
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
  if (subscripts.empty() || (subscripts.size() == 1 && !subscripts[0])) return x;
  if (!x.is_text() && !x.is_factor())
    return part_of_numbers(code, numbers(code, x), subscripts, drops);
  const Value whole = coded(code, x);
  return with_levels_of(part_of_numbers(code, unclassed(whole), subscripts, drops), whole);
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
