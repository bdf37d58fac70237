// Making data frames, and matrices of them.
#include "translate/codes.h"
#include "translate/frames.h"

namespace gpufuse::translate {
namespace {

// Code up to this long is shown whole by Syntax::show().
constexpr std::size_t kLongestTitle = 60;

bool is_frame(const Value& x) { return x.is_frame(); }

class FrameBuilder {
 public:
  explicit FrameBuilder(Code& code) : code_(code) {}

  // `title` names a vector, and `tag` goes before the names of several columns. Unnamed columns of
  // a matrix are numbered after `stem`.
  void add(const Value& x, const Text& tag, const std::function<Text()>& title, const Text& stem) {
    if (x.layout.inherits("table") || x.layout.sides.size() > 1 || x.layout.maybe_table ||
        x.kind == Value::Kind::null) {
      code_.refuse("a table, an array or NULL cannot be a column", "use as.vector() on it");
    }
    if (x.kind != Value::Kind::list && !x.maybe_matrix()) {
      Value column = x;
      if (column.layout.sides.size() == 1) column = without_attributes(column);
      return add_column(column, tag.empty() ? title() : tag, x.length, x.layout.names);
    }
    const bool is_list = x.kind == Value::Kind::list;
    const Value whole = is_list ? opened(code_, x) : as_column(code_, numbers(code_, x));
    const Labels& names = is_list ? whole.layout.names : whole.layout.col_names;
    const Index count = (is_list ? whole.length : whole.layout.cols).known;
    if (count < 0 || names.unknown || (is_list && count > 0 && !names.known)) {
      code_.refuse("the columns and their names must be known before the function runs");
    }
    for (Index j = 0; j < count; ++j) {
      const Text own = !names.known          ? text(tag.empty() ? stem : "", j + 1)
                       : names.at(j).empty() ? text("V", j + 1)
                                             : names.at(j);
      const Text name = count == 1 && !names.known && stem != "V" ? (tag.empty() ? title() : tag)
                        : tag.empty() || count == 1               ? own
                                                                  : text(tag, ".", own);
      if (is_list && !whole.is_frame()) {
        add(forced(whole.parts[j]), name, title, stem);
        continue;
      }
      const Value column = is_list
                               ? whole.parts[j]
                               : rearranged(code_, whole, whole.layout.rows,
                                            [=](const Text& r) { return whole.at(r, text(j)); });
      add_column(column, name, whole.layout.rows, whole.layout.row_names);
    }
  }

  std::vector<Text> names;

  Value frame() {
    Extent rows = lengths_.empty() ? Extent() : lengths_[0];
    for (const Extent& length : lengths_) {
      if (length == rows || length.known == 1) continue;
      const bool are_ordered = rows.invariant && length.invariant &&
                               std::max(rows.known, length.known) >= 0 &&
                               std::min(rows.most, length.most) <= kShort;
      rows = rows.known == 1 || (are_ordered && length.most > rows.most) ? length
             : are_ordered
                 ? rows
                 : Extent::varying(code_.let_int(text("max(", rows.code, ", ", length.code, ")")),
                                   std::max(rows.most, length.most));
    }
    // R warns if it has to drop the names.
    if (!row_names_.none()) require_equal(code_, named_length_, rows, "a short column has names");
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      Value& column = columns_[j];
      if (!column.compute || lengths_[j] != rows)
        column = as_frame_column(code_, forced(column), rows);
    }
    Value result = as_matrix(list_value(columns_, {}), rows, Extent::of(columns_.size()));
    result.layout.classes = {"data.frame"};
    result.layout.names = Labels::of(names);
    result.layout.row_names = row_names_;
    return result;
  }

 private:
  void add_column(const Value& column, const Text& name, const Extent& length,
                  const Labels& labels) {
    columns_.push_back(column);
    names.push_back(name);
    lengths_.push_back(length);
    if (labels.none() || !row_names_.none()) return;
    const bool are_unique =
        labels.known && labels.find(labels.known->empty() ? "" : labels.at(0)) == 0 &&
        std::set<Text>(labels.known->begin(), labels.known->end()).size() == labels.known->size();
    row_names_ = are_unique ? labels : Labels::uncertain();
    named_length_ = length;
  }

  Code& code_;
  std::vector<Value> columns_;
  std::vector<Extent> lengths_;
  Labels row_names_;
  Extent named_length_;
};

Value frame_of_arguments(Call& call, bool checks_names) {
  FrameBuilder builder(call.code);
  for (const Argument& argument : call.dots()) {
    const auto title = [&] {
      const Syntax* syntax = argument.promise->syntax;
      if (syntax != nullptr && syntax->kind == Syntax::Kind::symbol) return syntax->name;
      Text shown = syntax != nullptr && syntax->show ? syntax->show() : "";
      if (shown.empty() || shown.size() > kLongestTitle || shown.find(" ...") != Text::npos)
        call.code.refuse("a column has no name");
      return shown;
    };
    builder.add(call.translator.force(argument.promise), argument.name, title,
                checks_names ? "X" : "");
  }
  if (checks_names && !builder.names.empty()) {
    builder.names =
        call.translator.captures
            .computed(call.code, "make.names", {string_value(builder.names), truth(true)})
            .strings;
  }
  return builder.frame();
}

// as.data.frame() of a matrix.
Value frame_of_matrix(Call& call) {
  FrameBuilder builder(call.code);
  builder.add(call.value("x"), "", nullptr, "V");
  return builder.frame();
}

// A vector or a list that rbind() takes as a row. A list's names choose the columns.
Value column_of_row(Call& call, const Value& row, const Value& model, Index j) {
  Code& code = call.code;
  const Labels& names = model.layout.names;
  const auto count = static_cast<Index>(names.known->size());
  if (row.kind != Value::Kind::list) {
    if (row.maybe_matrix() || row.is_factor())
      code.refuse("it binds a data frame and a matrix or a factor");
    require_equal(code, row.length, Extent::of(count), "the row has another length");
    return vector_part(code, row, {std::make_shared<Value>(number(static_cast<double>(j) + 1))},
                       true);
  }
  const Labels& own = row.layout.names;
  const Index position = own.none() ? j : own.find(names.at(j));
  if (position < 0 ||
      (own.known ? static_cast<Index>(own.known->size()) : row.length.known) != count) {
    code.refuse("the data frames have different columns");
  }
  if (row.is_frame()) return column_to_bind(code, row, position);
  return as_frame_column(code, part_of(code, row, position), Extent::of(1));
}

Value bind_rows(Call& call) {
  Code& code = call.code;
  std::vector<Value> parts;
  bool is_named = false;
  for (const Argument& argument : call.dots()) {
    const Value part = call.translator.force(argument.promise);
    if (part.length.known == 0) continue;
    if (part.is_frame()) check_plain_frame(code, part);
    is_named |= !argument.name.empty() || !part.is_frame() || !part.layout.row_names.none();
    parts.push_back(part);
  }
  const auto model = std::find_if(parts.begin(), parts.end(), is_frame);
  if (model == parts.end() || !model->layout.names.known)
    code.refuse("it needs a data frame whose columns are known");
  // R leaves out a frame with no rows, and its types with it.
  const auto is_empty = [](const Value& x) { return x.is_frame() && x.layout.rows.known == 0; };
  const bool has_rows = std::any_of(parts.begin(), parts.end(),
                                    [&](const Value& x) { return x.is_frame() && !is_empty(x); });
  if (!has_rows && parts.size() > 1)
    code.refuse("R would take the names of the columns from the row", "bind a data frame");
  const Value first =
      has_rows ? *std::find_if(parts.begin(), parts.end(),
                               [&](const Value& x) { return x.is_frame() && !is_empty(x); })
               : *model;
  if (!first.layout.names.known) code.refuse("it needs a data frame whose columns are known");
  if (has_rows) parts.erase(std::remove_if(parts.begin(), parts.end(), is_empty), parts.end());
  std::vector<Value> columns;
  for (Index j = 0; j < static_cast<Index>(first.layout.names.known->size()); ++j) {
    std::vector<Value> pieces;
    pieces.reserve(parts.size());
    for (const Value& part : parts) pieces.push_back(column_of_row(call, part, first, j));
    Value& column =
        columns.emplace_back(concatenated(code, pieces, std::vector<Text>(pieces.size())));
    column.layout.names = {};
    column.maybe_null = false;
    if (column.length.known < 0 && columns[0].length.known < 0) column.length = columns[0].length;
  }
  require_nonempty(code, columns[0].length, "there are no rows to bind");
  Value result = with_parts(first, columns, first.layout.names);
  result.layout.rows = columns[0].length;
  result.layout.row_names = is_named ? Labels::uncertain() : Labels();
  return result;
}

Value bind_frames(Call& call, const Next& next) {
  const std::vector<Value> parts = call.dot_values();
  if (std::none_of(parts.begin(), parts.end(), is_frame)) return next(call);
  call.refuse_dots(
      {"deparse.level", "stringsAsFactors", "make.row.names", "check.names", "row.names"});
  return call.name == "rbind" ? bind_rows(call) : frame_of_arguments(call, false);
}

Value matrix_of_frame(Code& code, const Value& frame) {
  const Layout& layout = frame.layout;
  require_nonempty(code, layout.rows, "the data frame has no rows");
  const auto column_of = [&](const Value& column) {
    if (column.maybe_matrix()) code.refuse("a column is a matrix");
    return numbers(code, column);
  };
  Value values;
  if (has_like_items(frame)) {
    require_nonempty(code, frame.length, "the data frame has no columns");
    values = flattened(code, frame, column_of);
    values.maybe_null = false;
  } else {
    std::vector<Value> columns = parts_of(code, frame);
    for (Value& column : columns) column = column_of(column);
    values = concatenated(code, columns, std::vector<Text>(columns.size()));
  }
  Value result = as_matrix(numbers(code, values), layout.rows, frame.length);
  result.layout.row_names = layout.row_names;
  result.layout.col_names = layout.names;
  return result;
}

// For functions that take a data frame as the matrix of its columns.
Value as_if_matrix(Call& call, const Next& next) {
  const char* parameter = call.name == "apply" ? "X" : "x";
  const Value x = call.value(parameter);
  if (!x.is_frame()) return next(call);
  call.replace(parameter, matrix_of_frame(call.code, complete(call.code, x)));
  return call.name == "as.matrix" ? call.value(parameter) : call.run();
}

const Builtins kBuiltins = {
    {".data_frame", "... .checks",
     [](Call& call) { return frame_of_arguments(call, call.flag(".checks", true)); }},
    {".frame_of_matrix", "x", frame_of_matrix},
};

const Methods kMethods = {{"cbind", bind_frames},
                          {"rbind", bind_frames},
                          {"as.matrix", as_if_matrix},
                          {"t", as_if_matrix},
                          {"apply", as_if_matrix}};

}  // namespace
}  // namespace gpufuse::translate
