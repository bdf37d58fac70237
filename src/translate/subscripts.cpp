// Reading parts of vectors, matrices and lists.
#include <algorithm>
#include <cmath>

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

Value list_part(Translator& translator, const Value& list, const Value& key) {
  const Index position = position_in_list(translator, list, key);
  if (position < 0) translator.code.refuse("the list has no such element");
  return translator.part(list, position);
}

Value vector_part(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts, bool drops) {
  if (subscripts.size() == 2) {
    require_matrix(code, x);
    const Layout& layout = x.layout;
    const Selection rows =
        select(code, subscripts[0].get(), layout.rows, layout.row_names, Bounds::strict);
    const Selection cols =
        select(code, subscripts[1].get(), layout.cols, layout.col_names, Bounds::strict);
    return submatrix(code, x, rows, cols, drops);
  }
  if (subscripts.empty() || (subscripts.size() == 1 && !subscripts[0])) return x;
  if (x.maybe_null) code.require(x.length.code + " > 0", "the vector is NULL");
  const Selection selection = select_elements(code, x, subscripts, Bounds::loose);
  Value result = gathered(code, x, selection);
  result.layout.names = selection.labels(x.layout.names);
  return result;
}

Value column_rows(Code& code, const Value& column, const ValuePtr& rows) {
  const Value values = numbers(code, column);
  if (values.maybe_matrix()) code.refuse("the column is a matrix");
  return vector_part(code, values, {rows}, true);
}

// frame[i, "name"], or frame[i, ]. The latter is the same captured frame, with `i` added to its
// parts, so that only the columns that are read need be numbers.
Value frame_part(Call& call, Value frame, const std::vector<ValuePtr>& subscripts) {
  Code& code = call.code;
  if (!frame.maybe_matrix() || subscripts.size() != 2 || call.has("drop") ||
      call.translator.captures.object(frame.object).name != "data.frame") {
    code.refuse("a list can be read only with `$` and `[[`, and a data frame by rows or a column");
  }
  if (subscripts[1] || frame.length.known == 1) {
    const Value key = subscripts[1] ? *subscripts[1] : number(1);
    return column_rows(code, list_part(call.translator, frame, key), subscripts[0]);
  }
  if (!subscripts[0]) return frame;
  const Value rows = worth_keeping(code, stable(code, numbers(code, *subscripts[0])));
  frame.layout.rows = select(code, &rows, frame.layout.rows, {}, Bounds::loose).length();
  frame.parts.push_back(rows);
  return frame;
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
    if (subscripts[0]->strings.size() == 1 &&
        position_in_list(call.translator, x, *subscripts[0]) < 0)
      return {};
    return list_part(call.translator, x, *subscripts[0]);
  }
  for (const ValuePtr& subscript : subscripts) {
    if (subscript->kind == Value::Kind::numbers &&
        (subscript->type == Type::logical || subscript->negated)) {
      call.code.refuse("the subscript of `[[` must be a positive number or a name");
    }
    require_equal(call.code, subscript->length, Extent::of(1), "`[[` needs a single subscript");
  }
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

}  // namespace

Value Translator::part(const Value& list, Index i) {
  if (list.object < 0) return list.parts[i];
  Value value = captures.value(code, captures.element(list.object, i));
  for (const Value& rows : list.parts)
    value = column_rows(code, value, std::make_shared<Value>(rows));
  return value;
}

std::vector<ValuePtr> subscripts_of(Translator& translator, const ArgumentList& arguments) {
  std::vector<ValuePtr> subscripts;
  for (const Argument& argument : arguments) {
    if (!argument.name.empty()) {
      translator.code.refuse(text("the argument `", argument.name, "` is not supported"));
    }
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
  require_matrix(code, x);
  const Layout& layout = x.layout;
  const Value rows =
      select(code, subscripts[0].get(), layout.rows, layout.row_names, Bounds::strict).positions;
  const Value cols =
      select(code, subscripts[1].get(), layout.cols, layout.col_names, Bounds::strict).positions;
  Selection selection;
  selection.inside = true;
  selection.positions =
      matrix_of(code, Type::integer, rows.length, cols.length, {&rows, &cols}, 2,
                [=, &code](const Text& r, const Text& c) {
                  return code.let_int(plus(rows.at(r), times(cols.at(c), layout.rows.code)));
                });
  return selection;
}

Value submatrix(Code& code, const Value& x, const Selection& rows, const Selection& cols,
                bool drops) {
  const Extent& height = rows.length();
  const Extent& width = cols.length();
  Value result =
      matrix_of(code, x.type, height, width, {&x, &rows.positions, &cols.positions}, 1,
                [x, i = rows.positions, j = cols.positions](const Text& r, const Text& c) {
                  const Text row = i.at(r);
                  return x.at(row, j.at(c));
                });
  result.runtime_type = x.runtime_type;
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

Index position_in_list(Translator& translator, const Value& list, const Value& key) {
  const Labels& names = list.layout.names;
  if (key.strings.size() == 1) {
    if (names.unknown) translator.code.refuse("the list is too long to search by name");
    if (!names.known || key.strings[0].empty()) return -1;
    const auto found = std::find(names.known->begin(), names.known->end(), key.strings[0]);
    return found == names.known->end() ? -1 : found - names.known->begin();
  }
  const double position = translator.constant(key, "the position in a list");
  if (!(position >= 1) || key.type == Type::logical)
    translator.code.refuse("the subscript is not positive");
  return position < list.length.known + 1 ? static_cast<Index>(position) - 1 : -1;
}

Value dollar(Translator& translator, const Syntax& call, Frame& frame, bool /*wanted*/) {
  if (call.parts.size() != 3) translator.code.refuse("it has the wrong number of arguments");
  Value list = translator.evaluate(call.parts[1], frame);
  if (list.kind == Value::Kind::null) return list;
  if (list.kind != Value::Kind::list) translator.code.refuse("it needs a list");
  const Text& name = call.parts[2].name;
  const Index position = position_in_list(translator, list, string_value({name}));
  if (position >= 0) return translator.part(list, position);
  std::vector<Index> starts;
  for (Index i = 0; list.layout.names.known && i < list.length.known; ++i) {
    if ((*list.layout.names.known)[i].rfind(name, 0) == 0) starts.push_back(i);
  }
  if (list.maybe_matrix()) translator.code.refuse("the data frame has no such column");
  return starts.size() == 1 ? translator.part(list, starts[0]) : Value();
}

Builtins subscript_builtins() {
  return {{"[", "... drop", bracket}, {"[[", "...", bracket}, {"which", "x", which}};
}

}  // namespace gpufuse::translate
