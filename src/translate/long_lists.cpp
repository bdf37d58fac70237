// Lists that are too long to write out, or whose length is computed. A loop visits their items.
#include "translate/codes.h"
#include "translate/frames.h"
#include "translate/functionals.h"

namespace gpufuse::translate {
namespace {

// A vector that gains a piece in each turn of a loop.
class Collector {
 public:
  explicit Collector(Code& code) : code_(code), filled_(code.counter()), type_(code.counter()) {}

  void add(const Value& given) {
    if (given.kind == Value::Kind::null) return;
    model_ = coded(code_, given);
    const Value piece = numbers(code_, model_.is_coded() ? unclassed(model_) : model_);
    store_ = std::make_shared<Store>(code_, piece.type, INT_MAX);
    const Extent end = sum_of(code_, Extent::varying(code_.let_int(filled_)), piece.length);
    store_->reserve(end, filled_);
    code_.loop(piece.length, [&](const Text& i) { store_->set(plus(filled_, i), piece.at(i)); });
    code_.line(filled_, " = ", end.code, ", ", type_, " = max(", type_, ", ",
               piece.runtime_type_code(), ");");
  }

  // The piece of each turn, as far as it is known now.
  const Value& model() const { return model_; }

  Value result(const Extent& turns) {
    if (!store_) return {};
    Value values = store_->view(model_.length.invariant ? product_of(code_, model_.length, turns)
                                                        : Extent::varying(code_.let_int(filled_)));
    if (!model_.is_coded() && (turns.may_be(0) || !model_.runtime_type.empty()))
      values.runtime_type = type_;
    if (model_.is_factor() && !model_.layout.levels.known)
      code_.refuse("the levels are not known before the function runs");
    return with_levels_of(values, model_);
  }

 private:
  Code& code_;
  Text filled_;
  Text type_;
  Value model_;
  std::shared_ptr<Store> store_;
};

bool is_long(const Value& x) {
  return x.kind == Value::Kind::list
             ? has_like_items(x) && (x.length.known < 0 || x.length.known > kShort)
             : x.length.known < 0 || x.length.known > kShort;
}

Value items_of(Code& code, const Value& x) {
  if (x.kind == Value::Kind::list) return indexed(code, snapshot(code, x));
  return snapshot(code, x.is_text() || x.is_factor() ? coded(code, x) : numbers(code, x));
}

Value lapply_in_loop(Call& call, const Next& next) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  if (!is_long(call.value("X"))) return next(call);
  const Value x = items_of(code, call.value("X"));
  const auto items = std::make_shared<Items>(code, code.place("items"));
  items->reset(x.length);
  {
    const Region region(call.translator, call.caller, {});
    const Text i = code.variable("int");
    code.charge(x.length.code);
    const Code::Block block(code, for_header(i, x.length));
    try {
      items->set(i, call.invoke(function, {element_of(x, i)}));
    } catch (const Unreachable&) {
      // The function always gives up, but there may be no calls.
    }
  }
  Value results = items->view(x.length);
  results.layout.names = x.layout.names;
  return results;
}

// .on_item(i, list, f, ...) is f(list[[i]], ...).
Value on_item(Call& call) {
  const std::vector<Argument>& given = call.dots();
  const auto value = [&](int k) { return call.translator.force(given[k].promise); };
  ArgumentList arguments(given.begin() + 2, given.end());
  arguments[0] = {"",
                  Promise::of(element_of(value(1), call.code.let_int(value(0).at("0") + " - 1")))};
  return call.translator.call(value(2).function, arguments, call.caller);
}

// Over text, a factor or like items, sapply() and vapply() run over the positions.
Value sapply_by_position(Call& call, const Next& next) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  Value x = call.value("X");
  const bool is_list = x.kind == Value::Kind::list;
  if (!is_list && !x.is_text() && !x.is_factor() &&
      !(is_long(x) && simplify_of(call) == Simplify::no))
    return next(call);
  if (x.is_text() && x.layout.names.none() && call.flag("USE.NAMES", true)) {
    x.layout.names = x.kind == Value::Kind::strings ? Labels::of(x.strings) : Labels::uncertain();
  }
  if (x.kind == Value::Kind::strings && !is_long(x))
    x = list_value(elements_of(call.translator, x), x.layout.names);
  call.replace("X", x);
  if (simplify_of(call) == Simplify::no) return lapply_in_loop(call, next);
  if (x.kind == Value::Kind::list && !has_like_items(x) && call.name == "sapply") return next(call);
  Value positions = run_of(code, "1", "1", x.length);
  positions.layout.names = x.layout.names;
  ArgumentList arguments = {{"X", Promise::of(positions)},
                            {"FUN", Promise::of(function_value({".on_item"}))},
                            {"", Promise::of(items_of(code, x))},
                            {"", Promise::of(function_value(function))}};
  arguments.insert(arguments.end(), call.dots().begin(), call.dots().end());
  for (const char* name : {"FUN.VALUE", "USE.NAMES", "simplify"}) {
    if (call.has(name)) arguments.push_back({name, call.promise(name)});
  }
  return call_builtin(call.translator, call.name, arguments, call.caller);
}

Value do_call_in_loop(Call& call, const Next& next) {
  const Text name = call.function("what").builtin;
  const Value list = call.value("args");
  if (!has_like_items(list)) return next(call);
  if (name == "c") return flattened(call.code, list, [](const Value& item) { return item; });
  return name == "rbind" || name == "cbind" ? stacked(call.code, list, name == "rbind")
                                            : next(call);
}

const Builtins kBuiltins = {{".on_item", "...", on_item}};

const Methods kMethods = {{"lapply", lapply_in_loop},
                          {"sapply", sapply_by_position},
                          {"vapply", sapply_by_position},
                          {"do.call", do_call_in_loop}};

// What all items have in common. The code that this writes never runs.
Value model_item(Code& code, const Value& list) {
  const Code::Block never(code, "if (0)");
  return element_of(list, code.counter());
}

Value stacked_frames(Code& code, const Value& list, const Value& model) {
  const Value shape = model.items ? opened(code, model) : model;
  std::vector<Value> columns;
  for (Index j = 0; j < static_cast<Index>(shape.parts.size()); ++j) {
    columns.push_back(
        flattened(code, list, [&](const Value& frame) { return column_to_bind(code, frame, j); }));
    columns.back().maybe_null = false;
    columns.back().layout.names = {};
    if (j > 0 && columns.back().length.known < 0) columns.back().length = columns[0].length;
  }
  if (columns.empty()) code.refuse("the data frames have no columns");
  require_nonempty(code, columns[0].length, "there are no rows to bind");
  Value frame = with_parts(model, columns, model.layout.names);
  frame.layout.rows = columns[0].length;
  frame.layout.row_names =
      list.layout.names.none() ? uncertain_if(model.layout.row_names) : Labels::uncertain();
  return frame;
}

}  // namespace

Value flattened(Code& code, const Value& list, const std::function<Value(const Value&)>& piece_of) {
  Collector collector(code);
  code.loop(list.length, [&](const Text& i) { collector.add(piece_of(element_of(list, i))); });
  Value values = collector.result(list.length);
  if (values.kind == Value::Kind::null) return values;
  const Value& piece = collector.model();
  values.maybe_null = list.length.may_be(0) || piece.maybe_null;
  if (!piece.layout.names.none() || !list.layout.names.none()) {
    values.layout.names =
        piece.is_single() && piece.layout.names.none() ? list.layout.names : Labels::uncertain();
  }
  return values;
}

Value stacked(Code& code, const Value& list, bool by_row) {
  const Value model = model_item(code, list);
  if (model.is_frame() && by_row) return stacked_frames(code, list, model);
  numbers(code, model);
  const Text count = code.counter();
  const Text height = code.counter();
  Value part;
  const Value values = flattened(code, list, [&](const Value& item) {
    part = numbers(code, item);
    const Text is_null = null_state_of(item);
    const Text flag = part.layout.is_matrix;
    const Text along = text("(", flag, " ? ", (by_row ? part.layout.cols : part.layout.rows).code,
                            " : ", part.length.code, ")");
    const Text across = (by_row ? part.layout.rows : part.layout.cols).code;
    {
      const Code::Block block(code, text("if (", is_null, " != 1)"));
      code.require(text(along, " > 0 && (", height, " == 0 || ", height, " == ", along, ")"),
                   "the lengths differ");
      code.line(height, " = ", along, ", ", count, " += ", flag, " ? ", across, " : 1;");
    }
    if (!by_row || !part.maybe_matrix()) return item;
    const auto side = [&](const Extent& own, const Text& otherwise) {
      return flag == "1"
                 ? own
                 : Extent::varying(code.let_int(text(flag, " ? ", own.code, " : ", otherwise)));
    };
    return transposed(code, as_matrix(part, side(part.layout.rows, "1"),
                                      side(part.layout.cols, part.length.code)));
  });
  code.require(height + " > 0", "there is nothing to bind");
  if (values.kind == Value::Kind::null) throw Unreachable();
  const Layout& layout = part.layout;
  const Extent& along = !part.maybe_matrix() ? part.length : by_row ? layout.cols : layout.rows;
  const bool are_vectors = !part.maybe_matrix() && !part.maybe_null;
  const bool is_fixed = along.invariant && (are_vectors || layout.is_matrix == "1");
  Value result = as_matrix(
      values, is_fixed ? along : Extent::varying(height, std::max(along.most, part.length.most)),
      are_vectors ? list.length : Extent::varying(count));
  result.maybe_null = false;
  const Labels& own = by_row ? layout.col_names : layout.row_names;
  result.layout.row_names = !part.maybe_matrix()                             ? layout.names
                            : layout.is_matrix == "1" || layout.names.none() ? own
                                                                             : Labels::uncertain();
  const bool is_named =
      !list.layout.names.none() || !(by_row ? layout.row_names : layout.col_names).none();
  result.layout.col_names = are_vectors ? list.layout.names
                            : is_named  ? Labels::uncertain()
                                        : Labels();
  return by_row ? transposed(code, result) : result;
}

}  // namespace gpufuse::translate
