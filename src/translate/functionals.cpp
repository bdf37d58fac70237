// Functions that call functions.
#include "translate/functionals.h"

#include "translate/arrays.h"

namespace gpufuse::translate {
namespace {

constexpr const char* kNoCalls = "there is nothing to apply the function to";

// The names that unlist() gives to `count` results with the names `inner`.
Labels joined_labels(const Labels& outer, const Labels& inner, const Extent& width,
                     const Extent& count) {
  if (width.known != 1 || !inner.known || outer.unknown || count.known < 0 ||
      count.known > kShort) {
    return Labels::uncertain();
  }
  std::vector<Text> names;
  for (Index i = 0; i < count.known; ++i) {
    const bool has_both = !outer.at(i).empty() && !inner.at(0).empty();
    names.push_back(text(outer.at(i), has_both ? "." : "", inner.at(0)));
  }
  return Labels::of(std::move(names));
}

// For `simplify = "array"`: results that are arrays like `one` keep their sides.
Value with_result_sides(Call& call, const Value& results, const Value& one, const Side& calls) {
  if (simplify_of(call) != Simplify::to_array) return results;
  std::vector<Side> sides = sides_of(call.code, one);
  if (sides.size() < 2) return results;
  const auto is_fixed = [](const Side& side) { return side.extent.invariant; };
  if (!std::all_of(sides.begin(), sides.end(), is_fixed) || one.is_single()) {
    call.code.refuse("the results are arrays of unknown shape", "set `simplify = FALSE`");
  }
  if (!one.layout.side_names.none()) call.code.refuse("the results' dimensions have names");
  sides.push_back(calls);
  return with_sides(results, sides);
}

// The results of `count` calls: a vector if each is a single number, else a matrix with a column
// for each call.
Value simplified(Call& call, const Extent& count, const Labels& labels,
                 const std::function<Value(const Text& i)>& compute) {
  Code& code = call.code;
  if (count.known == 0) code.refuse(kNoCalls);
  require_nonempty(code, count, kNoCalls);
  std::shared_ptr<Store> store;
  Value one;
  Extent width;
  Text runtime_type;
  {
    const Region region(call.translator, call.caller, {});
    const Text i = code.variable("int");
    code.charge(count.code);
    const Code::Block block(code, for_header(i, count));
    one = numbers(code, compute(i));
    width = one.length;
    require_nonempty(code, width, "a result is empty");
    if (!width.invariant) {
      width.code = code.variable("int");
      code.line("if (", i, " == 0) ", width.code, " = ", one.length.code, ";");
      require_equal(code, width, one.length, "the results differ in length");
    }
    if (!one.runtime_type.empty()) {
      runtime_type = code.variable("int");
      code.line(runtime_type, " = ", i, " == 0 ? ", one.runtime_type, " : max(", runtime_type, ", ",
                one.runtime_type, ");");
    }
    store =
        std::make_shared<Store>(code, one.type, std::min<Index>(width.most * count.most, INT_MAX));
    store->reserve(product_of(code, width, count));
    code.loop(one.length,
              [&](const Text& k) { store->set(plus(k, times(i, width.code)), one.at(k)); });
  }
  Value result = store->view(product_of(code, width, count));
  if (width.known != 1) {
    result = as_matrix(result, width, count);
    if (width.may_be(1)) result.layout.is_matrix = code.let_int(width.code + " != 1");
    result.layout.row_names = one.layout.names;
    result.layout.col_names = labels;
  }
  result.runtime_type = runtime_type;
  if (width.may_be(1)) {
    const bool keeps_inner = call.name != "apply" && !one.layout.names.none();
    result.layout.names = keeps_inner        ? joined_labels(labels, one.layout.names, width, count)
                          : width.known == 1 ? labels
                                             : uncertain_if(labels);
  }
  return call.name == "sapply" ? with_result_sides(call, result, one, {count, labels}) : result;
}

// The results may differ in shape, so each call is written out by itself.
Value lapply(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  const Value x = snapshot(code, call.value("X"));
  std::vector<Value> results;
  for (const Value& element : elements_of(call.translator, x)) {
    const ScopedValue place(code.frame_place, code.place(text(results.size())));
    results.push_back(snapshot(code, call.invoke(function, {element})));
  }
  return list_value(std::move(results), x.layout.names);
}

// A list of equally long vectors as a matrix.
Value as_columns(Code& code, const Value& list) {
  const Value& first = list.parts[0];
  require_nonempty(code, first.length, "a result is empty");
  for (const Value& part : list.parts) {
    require_equal(code, numbers(code, part).length, first.length, "the results differ in length");
  }
  const Value values = concatenated(code, list.parts, std::vector<Text>(list.parts.size()));
  Value result = as_matrix(values, first.length, list.length);
  result.layout.row_names = first.layout.names;
  result.layout.col_names = list.layout.names;
  return result;
}

Value sapply_by_turns(Call& call) {
  Code& code = call.code;
  const Value results = lapply(call);
  if (!results.parts.empty() && !results.parts[0].length.may_be(1)) {
    const Value& first = results.parts[0];
    for (const Value& part : results.parts) {
      if (simplify_of(call) != Simplify::to_array) break;
      const std::vector<Side> own = sides_of(code, part);
      const std::vector<Side> wanted = sides_of(code, first);
      if (own.size() != wanted.size()) code.refuse("the results differ in shape");
      for (std::size_t k = 0; k < own.size(); ++k)
        require_equal(code, own[k].extent, wanted[k].extent, "the results differ in shape");
    }
    return with_result_sides(call, as_columns(code, results), first,
                             {results.length, results.layout.names});
  }
  for (const Value& part : results.parts) {
    require_equal(code, numbers(code, part).length, Extent::of(1),
                  "a result is not a single number");
  }
  if (results.parts.empty() || call.name == "vapply") code.refuse("it needs a vector");
  return unlisted(call.translator, results);
}

Value sapply_in_loop(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  const Value x = snapshot(code, call.numbers("X"));
  const bool typed = call.name == "vapply";
  const Value model = typed ? call.numbers("FUN.VALUE") : Value();
  if (typed && (model.maybe_matrix() || !model.runtime_type.empty()))
    code.refuse("`FUN.VALUE` must be a vector");
  const bool named = call.flag("USE.NAMES", true);
  return simplified(
      call, x.length, named || !typed ? x.layout.names : Labels(), [&](const Text& i) {
        Value result = call.invoke(function, {element_of(x, i)});
        if (!typed) return result;
        require_equal(code, result.length, model.length, "a result has the wrong length");
        code.require(text(result.runtime_type_code(), " <= ", model.runtime_type_code()),
                     "a result has the wrong type");
        result = converted(code, result, model.type);
        if (!model.layout.names.none()) result.layout.names = model.layout.names;
        if (model.is_single() || !named) result.layout.names = {};
        if (model.length.known >= 0 && result.length != model.length) {
          result = rearranged(code, result, model.length,
                              [result](const Text& k) { return result.at(k); });
        }
        return result;
      });
}

Value sapply(Call& call) {
  call.function("FUN");
  if (simplify_of(call) == Simplify::no) return lapply(call);
  const Value x = call.value("X");
  if (x.kind == Value::Kind::list) return sapply_by_turns(call);
  const auto as_loop = [&] { return sapply_in_loop(call); };
  if (call.name == "vapply" || !x.known) return as_loop();
  return loop_or_turns(call.code, x, as_loop, [&] { return sapply_by_turns(call); });
}

// Calls a function with the elements of `vectors` in turn, and with `more` each time.
Value mapped(Call& call, const Function& function, const ArgumentList& vectors,
             const ArgumentList& more, bool simplifies) {
  Code& code = call.code;
  std::vector<Value> inputs;
  for (const Argument& argument : vectors) {
    inputs.push_back(snapshot(code, call.translator.force(argument.promise)));
  }
  if (inputs.empty()) code.refuse(kNoCalls);
  const auto invoke = [&](const std::function<Value(const Value& input)>& element) {
    ArgumentList arguments = vectors;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      arguments[k].promise = Promise::of(element(inputs[k]));
    }
    arguments.insert(arguments.end(), more.begin(), more.end());
    return call.translator.call(function, arguments, call.caller);
  };
  const Labels names = call.flag("USE.NAMES", true) ? inputs[0].layout.names : Labels();
  if (!simplifies) {
    std::vector<Value> results;
    const std::size_t count = elements_of(call.translator, inputs[0]).size();
    while (results.size() < count) {
      const ScopedValue place(code.frame_place, code.place(text(results.size())));
      results.push_back(snapshot(code, invoke([&](const Value& input) {
                                   if (input.is_single())
                                     return elements_of(call.translator, input)[0];
                                   if (input.length != inputs[0].length)
                                     code.refuse("the lengths differ");
                                   return elements_of(call.translator, input)[results.size()];
                                 })));
    }
    return list_value(std::move(results), names);
  }
  for (Value& input : inputs) input = numbers(code, input);
  const Extent count = recycled_length(code, inputs, true);
  return simplified(call, count, inputs[0].length == count ? names : uncertain_if(names),
                    [&](const Text& i) {
                      return invoke([&](const Value& input) {
                        return element_of(input, recycled(code, i, input.length, count));
                      });
                    });
}

ArgumentList listed_arguments(Call& call, const char* parameter) {
  const Value list = snapshot(call.code, call.value(parameter));
  if (list.kind == Value::Kind::null) return {};
  if (list.kind != Value::Kind::list || list.length.known < 0 || list.layout.names.unknown) {
    call.code.refuse(text("`", parameter, "` must be a list of known length"));
  }
  return call.translator.as_arguments(list);
}

Value mapply(Call& call) {
  const Function function = call.function("FUN");
  call.dot_values();
  const ArgumentList more =
      call.has("MoreArgs") ? listed_arguments(call, "MoreArgs") : ArgumentList();
  return mapped(call, function, call.dots(), more, call.flag("SIMPLIFY", true));
}

// A call of the function that Vectorize(FUN, chosen) gives, which names every argument.
Value vectorized(Call& call) {
  const Function function = call.function("FUN");
  if (function.syntax == nullptr || function.from_library) {
    call.code.refuse("Vectorize() has one of R's own functions", "call that in function()");
  }
  const std::vector<Text> chosen = call.value("chosen").strings;
  std::vector<Text> parameters;
  for (std::size_t i = 0; i + 1 < function.syntax->parts.size(); ++i) {
    parameters.push_back(function.syntax->parts[i].tag);
  }
  for (const Text& name : chosen) {
    if (std::count(parameters.begin(), parameters.end(), name) == 0)
      refuse_argument(call.code, name);
  }
  const Matched matched = match_arguments(call.code, parameters, listed_arguments(call, "given"));
  ArgumentList vectors;
  ArgumentList more = matched.dots;
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    if (!matched.by_parameter[p]) continue;
    const bool is_mapped =
        chosen.empty() || std::count(chosen.begin(), chosen.end(), parameters[p]) > 0;
    (is_mapped ? vectors : more).push_back({parameters[p], matched.by_parameter[p]});
  }
  return mapped(call, function, vectors, more, true);
}

Value apply(Call& call) {
  Code& code = call.code;
  if (!call.flag("simplify", true)) code.refuse("`simplify` must be TRUE");
  const Function function = call.function("FUN");
  const Value x = snapshot(code, call.numbers("X"));
  require_matrix(code, x);
  const double margin = call.translator.constant(call.value("MARGIN"), "`MARGIN`");
  if (margin != 1 && margin != 2) code.refuse("`MARGIN` must be 1 or 2");
  const bool by_row = margin == 1;
  const Layout& layout = x.layout;
  return simplified(call, by_row ? layout.rows : layout.cols,
                    by_row ? layout.row_names : layout.col_names, [&](const Text& i) {
                      Value slice = rearranged(
                          code, x, by_row ? layout.cols : layout.rows,
                          [=](const Text& k) { return by_row ? x.at(i, k) : x.at(k, i); });
                      slice.layout.names = by_row ? layout.col_names : layout.row_names;
                      return call.invoke(function, {slice});
                    });
}

// As in R, a name is looked up from the caller of the function that calls match.fun().
Value match_function(Call& call) {
  Value given = call.value("FUN");
  if (given.kind == Value::Kind::function) return given;
  if (given.strings.size() != 1 || call.caller.caller == nullptr)
    call.code.refuse("it needs a function");
  return function_value(call.translator.find_function(*call.caller.caller, given.strings[0]));
}

Value do_call(Call& call) {
  const Function function = call.function("what");
  const Value list = call.value("args");
  if (list.kind != Value::Kind::list || list.layout.names.unknown)
    call.code.refuse("`args` must be a list");
  return call.translator.call(function, call.translator.as_arguments(list), call.caller);
}

const Builtins kBuiltins = {
    {"lapply", "X FUN ...", lapply},
    {"sapply", "X FUN ... simplify USE.NAMES", sapply},
    {"vapply", "X FUN FUN.VALUE ... USE.NAMES", sapply},
    {"mapply", "FUN ... MoreArgs SIMPLIFY USE.NAMES", mapply},
    {".vectorized", "FUN chosen given", vectorized},
    {"apply", "X MARGIN FUN ... simplify", apply},
    {"do.call", "what args", do_call},

    {"match.fun", "FUN", match_function},
};

}  // namespace

Simplify simplify_of(Call& call) {
  if (call.has("simplify") && call.value("simplify").strings == std::vector<Text>{"array"}) {
    return Simplify::to_array;
  }
  return call.flag("simplify", true) ? Simplify::to_matrix : Simplify::no;
}

}  // namespace gpufuse::translate
