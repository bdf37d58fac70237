// Functions that call functions.
#include "translate/selection.h"

namespace gpufuse::translate {
namespace {

Value invoke(Call& call, const Function& function, ArgumentList arguments,
             const ArgumentList& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return call.translator.call(function, arguments, call.caller);
}

Value element_of(const Value& x, const Text& i) {
  Value element = single(x.type, x.at(i));
  element.runtime_type = x.runtime_type;
  element.positive = x.positive;
  return element;
}

// The results of `count` calls: a vector if each is a single number, else a matrix with a column
// for each call.
Value simplified(Call& call, const Extent& count, const Labels& labels,
                 const std::function<Value(const Text& i)>& compute) {
  Code& code = call.code;
  if (count.known == 0) code.refuse("there is nothing to apply the function to");
  if (count.may_be(0))
    code.require(count.code + " > 0", "there is nothing to apply the function to");
  std::shared_ptr<Store> store;
  Value one;
  Extent width;
  Text runtime_type;
  {
    const Region region(call.translator, call.caller, {});
    const Text i = code.variable("int");
    code.charge(count.code);
    const Code::Block block(code, text("for (", i, " = 0; ", i, " < ", count.code, "; ++", i, ")"));
    one = numbers(code, compute(i));
    width = one.length;
    if (width.may_be(0)) code.require(width.code + " > 0", "a result is empty");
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
    result.layout.names = keeps_inner        ? Labels::uncertain()
                          : width.known == 1 ? labels
                                             : uncertain_if(labels);
  }
  return result;
}

Index list_length(Code& code, const Value& x) {
  if (x.length.known < 0 || x.length.known > kShort) {
    code.refuse(text("a list must have a fixed length of at most ", kShort));
  }
  return x.length.known;
}

Value list_element(Call& call, const Value& x, Index i) {
  return x.kind == Value::Kind::list ? call.translator.part(x, i)
         : x.known                   ? number((*x.known)[i], x.type)
                                     : element_of(numbers(call.code, x), text(i));
}

Value as_list(Call& call) {
  Value x = call.value("x");
  if (x.kind == Value::Kind::list) {
    x.layout.is_matrix = "0";
    return x;
  }
  x = numbers(call.code, x);
  std::vector<Value> parts(list_length(call.code, x));
  for (Index i = 0; i < x.length.known; ++i) parts[i] = list_element(call, x, i);
  return list_value(std::move(parts), x.layout.names);
}

// A captured element is left until it is read, since it may be text or a factor. Of some rows of
// such a column there is no value, and reading it is refused.
PromisePtr variable_of(Translator& translator, const Value& list, Index i) {
  if (list.object < 0) return Translator::ready(list.parts[i]);
  auto promise = std::make_shared<Promise>();
  promise->object = translator.captures.element(list.object, i);
  if (list.parts.empty()) return promise;
  const bool is_numbers = translator.captures.object(promise->object).kind == Object::Kind::numbers;
  return is_numbers ? Translator::ready(translator.part(list, i)) : nullptr;
}

Value with(Call& call) {
  Code& code = call.code;
  const Syntax* syntax = code.syntax;
  const PromisePtr body = call.promise("expr");
  if (!body || syntax->parts.empty() || body->syntax != &syntax->parts.back()) {
    code.refuse("the expression must come last, written out");
  }
  const Value data = stable(code, call.value("data"));
  const Labels& names = data.layout.names;
  if (data.kind != Value::Kind::list || !names.known) code.refuse("it needs a list with names");
  ArgumentList variables;
  for (Index i = 0; i < data.length.known; ++i) {
    const Text& name = (*names.known)[i];
    if (name.empty() || name == "...") continue;
    variables.push_back({name, variable_of(call.translator, data, i)});
  }
  Frame& frame = *body->frame;
  return call.translator.call(
      {"", syntax, &frame, frame.function.object, frame.function.from_library}, variables,
      call.caller);
}

// Writes out a call for each element.
Value lapply(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  const Value x = stable(code, call.value("X"));
  std::vector<Value> results;
  for (Index i = 0, count = list_length(code, x); i < count; ++i) {
    const Value element = list_element(call, x, i);
    const Setting place(code.frame_place, code.place(text(i)));
    results.push_back(
        stable(code, invoke(call, function, {{"", Translator::ready(element)}}, call.dots())));
  }
  return list_value(std::move(results), x.layout.names);
}

Value unlisted(Translator& translator, const Value& list) {
  if (list.kind != Value::Kind::list) return list;
  if (list.layout.names.unknown) translator.code.refuse("the list is too long");
  std::vector<Value> parts;
  for (Index i = 0; i < list.length.known; ++i) parts.push_back(translator.part(list, i));
  const Labels& names = list.layout.names;
  return concatenated(translator.code, parts,
                      names.known ? *names.known : std::vector<Text>(parts.size()));
}

Value sapply(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  if (!call.flag("simplify", true)) return lapply(call);
  if (call.value("X").kind == Value::Kind::list) {
    const Value results = lapply(call);
    for (const Value& part : results.parts) {
      require_equal(code, numbers(code, part).length, Extent::of(1),
                    "a result is not a single number");
    }
    if (results.parts.empty() || call.name == "vapply") code.refuse("it needs a vector");
    return unlisted(call.translator, results);
  }
  const Value x = stable(code, call.numbers("X"));
  const bool typed = call.name == "vapply";
  const Value model = typed ? call.numbers("FUN.VALUE") : Value();
  if (typed && (model.maybe_matrix() || !model.runtime_type.empty()))
    code.refuse("`FUN.VALUE` must be a vector");
  const bool named = call.flag("USE.NAMES", true);
  return simplified(
      call, x.length, named || !typed ? x.layout.names : Labels(), [&](const Text& i) {
        Value result =
            invoke(call, function, {{"", Translator::ready(element_of(x, i))}}, call.dots());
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

Value mapply(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  std::vector<Value> inputs;
  for (const Argument& argument : call.dots()) {
    if (argument.name == "MoreArgs" || argument.name == "SIMPLIFY" ||
        argument.name == "USE.NAMES") {
      code.refuse(text("the argument `", argument.name, "` is not supported"));
    }
    inputs.push_back(stable(code, numbers(code, call.translator.force(argument.promise))));
  }
  if (inputs.empty()) code.refuse("there is nothing to apply the function to");
  const Extent count = recycled_length(code, inputs, true);
  const Labels& names = inputs[0].layout.names;
  return simplified(
      call, count, inputs[0].length == count ? names : uncertain_if(names), [&](const Text& i) {
        ArgumentList arguments = call.dots();
        for (std::size_t k = 0; k < inputs.size(); ++k) {
          arguments[k].promise =
              Translator::ready(element_of(inputs[k], recycled(code, i, inputs[k].length, count)));
        }
        return invoke(call, function, arguments, {});
      });
}

Value apply(Call& call) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  const Value x = stable(code, call.numbers("X"));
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
                      return invoke(call, function, {{"", Translator::ready(slice)}}, call.dots());
                    });
}

// A name is looked up where the function that asks was called.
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
  ArgumentList arguments;
  for (Index i = 0; i < list.length.known; ++i) {
    const Labels& names = list.layout.names;
    arguments.push_back(
        {names.known ? (*names.known)[i] : "", Translator::ready(call.translator.part(list, i))});
  }
  return invoke(call, function, arguments, {});
}

}  // namespace

Builtins functional_builtins() {
  return {
      {"lapply", "X FUN ...", lapply},
      {"sapply", "X FUN ... simplify USE.NAMES", sapply},
      {"vapply", "X FUN FUN.VALUE ... USE.NAMES", sapply},
      {"mapply", "FUN ...", mapply},
      {"apply", "X MARGIN FUN ... simplify",
       [](Call& call) {
         if (!call.flag("simplify", true)) call.code.refuse("`simplify` must be TRUE");
         return apply(call);
       }},
      {"as.list", "x", as_list},
      {"with", "data expr", with},
      {"do.call", "what args", do_call},
      {"unlist", "x", [](Call& call) { return unlisted(call.translator, call.value("x")); }},
      {"match.fun", "FUN", match_function},
  };
}

}  // namespace gpufuse::translate
