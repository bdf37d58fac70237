// Formulas, and code that R writes while a function is translated. R/compile-formulas.R is the
// other half.
#include <iomanip>

#include "translate/labels.h"

namespace gpufuse::translate {
namespace {

// A formula is held as a function that cannot be called, since it too is code and a scope.
bool is_formula(const Value& value) {
  return value.kind == Value::Kind::function && value.function.builtin == kFormula;
}

Value formula_value(const Syntax* syntax, Frame& frame) {
  return function_value({kFormula, syntax, &frame, frame.function.object, false});
}

Text enclosed(const Text& words, char mark) {
  std::ostringstream out;
  out << std::quoted(words, mark);
  return out.str();
}

Text number_source(const Syntax& syntax) {
  if (std::isnan(syntax.number)) {
    return syntax.type == Type::logical   ? "NA"
           : syntax.type == Type::integer ? "NA_integer_"
           : same_bits<std::uint64_t>(syntax.number) == same_bits<std::uint64_t>(na_real())
               ? "NA_real_"
               : "NaN";
  }
  if (syntax.type == Type::logical) return syntax.number != 0 ? "TRUE" : "FALSE";
  if (std::isinf(syntax.number)) return syntax.number > 0 ? "Inf" : "-Inf";
  return text(std::hexfloat, syntax.number, syntax.type == Type::integer ? "L" : "");
}

// R source that parses to `syntax`.
Text source_of(Code& code, const Syntax& syntax) {
  switch (syntax.kind) {
    case Syntax::Kind::symbol:
      return enclosed(syntax.name, '`');
    case Syntax::Kind::string:
      return enclosed(syntax.name, '"');
    case Syntax::Kind::number:
      return number_source(syntax);
    case Syntax::Kind::null:
      return "NULL";
    case Syntax::Kind::empty:
      return "";
    case Syntax::Kind::call:
      break;
    default:
      code.refuse("a formula may hold only names, constants and calls");
  }
  Text out = source_of(code, syntax.parts[0]) + "(";
  for (std::size_t i = 1; i < syntax.parts.size(); ++i) {
    const Syntax& part = syntax.parts[i];
    append(out, i > 1 ? "," : "", part.tag.empty() ? "" : enclosed(part.tag, '`') + "=",
           source_of(code, part));
  }
  return out + ")";
}

Text source_of(const std::vector<Text>& strings) {
  Text out;
  for (const Text& string : strings) append(out, out.empty() ? "" : ",", enclosed(string, '"'));
  return text("c(", out, ")");
}

Text source_of(const Labels& labels) {
  return labels.known ? source_of(*labels.known) : labels.unknown ? "NA" : "NULL";
}

// R source for what is known of a value now. See expansion().
Text description(Translator& translator, const Value& value) {
  const Layout& layout = value.layout;
  if (is_formula(value)) {
    // A captured formula comes as the body of a function.
    const Syntax& syntax = *value.function.syntax;
    const bool is_captured = value.function.frame == nullptr;
    return text("quote(", source_of(translator.code, is_captured ? syntax.parts.back() : syntax),
                ")");
  }
  if (value.kind == Value::Kind::null) return "NULL";
  if (value.kind == Value::Kind::strings) return source_of(value.strings);
  if (value.kind == Value::Kind::list) {
    Text out;
    for (const Argument& part : translator.as_arguments(value)) {
      append(out, out.empty() ? "" : ",", part.name.empty() ? "" : enclosed(part.name, '`') + "=",
             description(translator, translator.force(part.promise)));
    }
    return text("list(", out, ")");
  }
  if (value.kind != Value::Kind::numbers)
    translator.code.refuse("it needs data, and has a function");
  std::vector<Text> attributes;
  for (const auto& [name, attribute] : layout.extra) attributes.push_back(name);
  const bool has_columns = layout.is_matrix == "1" && layout.cols.known > 0;
  return text("numbers(", value.type == Type::logical ? "TRUE," : "FALSE,",
              has_columns                                       ? layout.cols.code
              : value.maybe_matrix() || layout.sides.size() > 1 ? "NA"
                                                                : "0",
              ",", source_of(layout.col_names), ",", source_of(layout.classes), ",",
              source_of(layout.levels), ",", source_of(attributes), ")");
}

// .expand("name", ...) calls that R function of the package with descriptions of the other
// arguments. The code that it returns is translated in place of the call.
Value expanded(Call& call, const std::vector<Value>& arguments) {
  Captures& captures = call.translator.captures;
  const Text request = description(call.translator, list_value(arguments, {}));
  const Object& expansion =
      captures.object(captures.call(call.code, "expansion", {string_value({request})}));
  if (!expansion.syntax) call.code.refuse(expansion.strings.at(0));
  return call.translator.evaluate(expansion.syntax->parts.back(), call.caller);
}

Value expand(Call& call) { return expanded(call, call.dot_values()); }

// as.formula() and reformulate(), of text that is known now.
Value formula_of_text(Call& call) {
  std::vector<Value> given = call.dot_values();
  if (given.size() == 1 && is_formula(given[0])) return given[0];
  const auto is_known = [](const Value& x) { return x.kind == Value::Kind::strings; };
  if (!std::all_of(given.begin(), given.end(), is_known)) {
    call.code.refuse("it needs text that is known before the function runs");
  }
  return expanded(call, {string_value({"text_formula_code"}), string_value({call.name}),
                         list_value(given, labels_if_any(call.dot_names()))});
}

// .known(x, what) is a number that must be known now.
Value known(Call& call) {
  const Value x = call.numbers("x");
  return number(call.translator.constant(x, call.value("what").strings.at(0).c_str()), x.type);
}

// .expression(x) is substitute(x) for a parameter of a form, held like a formula. It is NULL for a
// missing argument.
Value expression(Call& call) {
  const Variable& parameter = call.caller.variables.at(call.promise("x")->syntax->name);
  if (parameter.is_missing) return {};
  const Frame* user = &call.caller;
  while (user->function.from_library) user = user->caller;
  const Promise& given = *parameter.promise;
  if (given.syntax == nullptr || given.frame != user) {
    call.code.refuse(
        text("the argument `", call.promise("x")->syntax->name, "` must be written in the call"));
  }
  if (given.value && call.translator.may_draw(parameter.promise)) {
    call.code.refuse("an argument that is evaluated among the data draws random numbers",
                     "assign it to a variable first");
  }
  return formula_value(given.syntax, *given.frame);
}

// .in_formula(formula, f, ...) calls `f` as if the user had written it where the formula stands.
Value in_formula(Call& call) {
  Function function = call.value("formula").function;
  function.builtin.clear();
  function.syntax = call.value("f").function.syntax;
  return call.translator.call(function, call.dots(), call.caller);
}

// .users_call() is the user's call of the form, held like a formula.
Value users_call(Call& call) {
  Frame* user = &call.caller;
  while (user->function.from_library && user->caller != nullptr) user = user->caller;
  return call.code.construct == nullptr ? Value() : formula_value(call.code.construct, *user);
}

// .named_by_row(x, data) gives `x` the row names of a data frame, as far as they are known now.
Value named_by_row(Call& call) {
  Value x = call.numbers("x");
  const Value data = call.value("data");
  const Layout& layout = data.layout;
  Labels names = Labels::uncertain();
  if (data.is_frame() && layout.rows.known >= 0 && layout.rows == x.length) {
    std::vector<Text> numbers;
    for (Index i = 1; i <= std::min(layout.rows.known, kShort); ++i) numbers.push_back(text(i));
    if (!layout.row_names.none()) {
      names = layout.row_names;
    } else if (layout.rows.known <= kShort) {
      names = Labels::of(std::move(numbers));
    }
  }
  if (!names.known && data.is_frame() && layout.row_names.none() && layout.rows == x.length) {
    names = computed_labels(call.code, run_of(call.code, "1", "1", x.length));
  }
  x.layout.names = names;
  return x;
}

Value tilde(Call& call) {
  if (!call.code.syntax->is_call_to("~")) call.code.refuse("a formula must be written out");
  return formula_value(call.code.syntax, call.caller);
}

const Builtins kBuiltins = {
    {"~", "...", tilde},
    {".is_formula", "x", [](Call& call) { return truth(is_formula(call.value("x"))); }},
    {".in_formula", "formula f ...", in_formula},
    {".expression", "x", expression},
    {".users_call", "", users_call},
    {".expand", "...", expand},
    {"as.formula", "...", formula_of_text},
    {"reformulate", "...", formula_of_text},
    {".known", "x what", known},
    // For settings that decide the form of a result, and so must be known now.
    {".is_set", "setting", [](Call& call) { return truth(call.flag("setting", false)); }},
    {".named_by_row", "x data", named_by_row},
};

}  // namespace
}  // namespace gpufuse::translate
