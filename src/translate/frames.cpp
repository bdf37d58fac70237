// Subscripts of data frames.
#include "translate/frames.h"

#include "translate/codes.h"

namespace gpufuse::translate {
namespace {

bool is_tibble(const Value& frame) {
  return frame.layout.classes == std::vector<Text>{"tbl_df", "tbl", "data.frame"};
}

// The elements of a vector, text or a factor at some positions.
Value picked(Code& code, const Value& given, const Selection& selection) {
  const Value x = coded(code, given);
  return with_levels_of(gathered(code, numbers(code, x.is_coded() ? unclassed(x) : x), selection),
                        x);
}

// The start of a row's name will do, if it fits only one.
ValuePtr with_whole_names(const ValuePtr& rows, const Labels& names) {
  if (!rows || rows->kind != Value::Kind::strings || !names.known) return rows;
  Value whole = *rows;
  for (Text& start : whole.strings) {
    const auto fits = [&](const Text& name) { return name.rfind(start, 0) == 0; };
    if (names.find(start) < 0 && !start.empty() &&
        std::count_if(names.known->begin(), names.known->end(), fits) == 1) {
      start = *std::find_if(names.known->begin(), names.known->end(), fits);
    }
  }
  return std::make_shared<Value>(whole);
}

Value frame_columns(Code& code, const Value& frame, const ValuePtr& columns) {
  Value part = sublist(code, frame, {columns});
  const Labels names = part.layout.names;
  if (names.known &&
      std::set<Text>(names.known->begin(), names.known->end()).size() != names.known->size()) {
    code.refuse("a column is chosen twice");
  }
  part.layout = frame.layout;
  part.layout.names = names;
  part.layout.cols = part.length;
  return part;
}

}  // namespace

void check_plain_frame(Code& code, const Value& frame) {
  if (frame.layout.classes.size() == 1 || is_tibble(frame) || frame.layout.classes[0] == "anova")
    return;
  code.refuse(text("a data frame of class ", frame.layout.classes[0],
                   " can be read only with `$` and `[[`"),
              "use as.data.frame() on it outside the function");
}

Value frame_rows(Code& code, const Value& frame, const ValuePtr& given) {
  check_plain_frame(code, frame);
  if (!given) return frame;
  const Value rows = stored_if_costly(code, snapshot(code, *given));
  const Layout& layout = frame.layout;
  const Selection selection = select(code, &rows, layout.rows, layout.row_names,
                                     is_tibble(frame) ? Bounds::strict : Bounds::loose);
  Value part = each_part(code, frame, [=, &code](const Value& column) {
    if (!column.maybe_matrix()) return picked(code, column, selection);
    return vector_part(code, column, {std::make_shared<Value>(rows), nullptr}, false);
  });
  part.layout.rows = selection.length();
  if (!is_tibble(frame)) part.layout.row_names = Labels::uncertain();
  return part;
}

Value frame_part(Call& call, const Value& given, const std::vector<ValuePtr>& subscripts) {
  Code& code = call.code;
  check_plain_frame(code, given);
  if (subscripts.empty()) return given;
  if (subscripts.size() > 2 ||
      (subscripts[0] && subscripts.size() == 1 && subscripts[0]->maybe_matrix())) {
    code.refuse("a data frame takes rows and columns as its subscripts", "use as.matrix() first");
  }
  const Value frame = complete(code, given);
  Value part = frame_columns(code, frame, subscripts.back());
  if (subscripts.size() == 1) return part;
  const ValuePtr rows = with_whole_names(subscripts[0], frame.layout.row_names);
  const bool drops = call.flag("drop", !is_tibble(frame));
  if (drops && part.is_single()) {
    Value column = part_of(code, part, 0);
    if (!rows) return column;
    if (column.maybe_matrix()) return vector_part(code, column, {rows, nullptr}, true);
    return picked(
        code, column,
        select(code, rows.get(), frame.layout.rows, frame.layout.row_names, Bounds::loose));
  }
  if (drops && call.has("drop")) code.refuse("`drop` is not supported for several columns");
  if (drops && part.length.may_be(1)) {
    code.require(part.length.code + " != 1", "one column is dropped to a vector",
                 "use `drop = FALSE`");
  }
  return frame_rows(code, part, rows);
}

Value as_frame_column(Code& code, const Value& value, const Extent& rows) {
  if (value.kind == Value::Kind::null) return value;
  if (value.maybe_matrix() && value.kind == Value::Kind::numbers) {
    require_matrix(code, value);
    require_equal(code, value.layout.rows, rows, "the column has another number of rows");
    return value;
  }
  const Value x = coded(code, value);
  Value column = numbers(code, x.is_coded() ? unclassed(x) : x);
  if (x.maybe_null) code.require(null_state_of(x) + " == 0", "NULL would remove a column");
  if (column.length != rows) {
    const Text& n = column.length.code;
    code.require(text(n, " == ", rows.code, " || (", n, " > 0 && ", rows.code, " > 0 && ",
                      rows.code, " % max(", n, ", 1) == 0)"),
                 "the column has another number of rows");
    column = rearranged(code, column, rows, [=, &code](const Text& i) {
      return column.at(recycled(code, i, column.length, rows));
    });
  }
  column.layout.names = {};
  column.maybe_null = false;
  return with_levels_of(column, x);
}

Value lengthened_frame(Code& code, const Value& frame, const Extent& rows) {
  Selection all;
  all.positions = run_of(code, "0", "1", rows);
  Value longer = each_part(code, frame, [=, &code](const Value& column) {
    if (column.maybe_matrix()) code.refuse("a column is a matrix");
    return picked(code, column, all);
  });
  longer.layout.rows = rows;
  longer.layout.row_names = Labels::uncertain();
  return longer;
}

Value column_to_bind(Code& code, const Value& frame, Index j) {
  const bool is_certain = frame.items || frame.length.known >= 0;
  Value x = coded(code, is_certain ? part_of(code, frame, j) : forced(frame.parts[j]));
  if (x.maybe_matrix() || x.layout.inherits("ts")) code.refuse("a column is a matrix or a series");
  if (is_certain) return x;
  const Text& count = frame.length.code;
  code.require(text(count, " == 0 || ", count, " == ", frame.parts.size()),
               "the data frames have different columns");
  const Extent rows =
      Extent::varying(code.let_int(text(count, " == 0 ? 0 : ", x.length.code)), x.length.most);
  return with_levels_of(rearranged(code, x, rows, [x](const Text& i) { return x.at(i); }), x);
}

}  // namespace gpufuse::translate
