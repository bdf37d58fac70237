#include "translate/builtin.h"

#include <algorithm>
#include <iterator>

#include "translate/compiled.h"

namespace gpufuse::translate {
namespace {

std::map<Text, Builtin>& builtins() {
  static std::map<Text, Builtin> table;
  return table;
}

std::map<Text, Form>& forms() {
  static std::map<Text, Form> table;
  return table;
}

std::multimap<Text, Method>& methods() {
  static std::multimap<Text, Method> table;
  return table;
}

std::vector<Text> words(const char* line) {
  std::istringstream stream(line);
  return {std::istream_iterator<Text>(stream), {}};
}

}  // namespace

Builtins::Builtins(std::initializer_list<Builtin> rows) {
  for (const Builtin& row : rows) builtins().emplace(row.name, row);
}

Forms::Forms(std::initializer_list<std::pair<const char*, Form>> rows) {
  forms().insert(rows.begin(), rows.end());
}

Form find_form(const Text& name) {
  const auto found = forms().find(name);
  return found == forms().end() ? nullptr : found->second;
}

Methods::Methods(std::initializer_list<Method> rows) {
  for (const Method& row : rows) methods().emplace(row.name, row);
}

std::vector<std::string> builtin_names() {
  std::vector<Text> names;
  for (const auto& [name, row] : builtins()) names.push_back(name);
  return names;
}

Call::Call(Translator& translator, Frame& caller, Text name, std::vector<Text> parameters,
           const ArgumentList& arguments)
    : translator(translator),
      code(translator.code),
      caller(caller),
      name(std::move(name)),
      parameters_(std::move(parameters)),
      matched_(match_arguments(code, parameters_, arguments)) {
  if (!caller.function.from_library) order_draws(arguments);
}

// A primitive evaluates its arguments as they are written, and a closure by its parameters. The
// branches of ifelse(), and what a functional passes on, wait until they are used.
void Call::order_draws(const ArgumentList& arguments) {
  if (name == "ifelse" || name == "Recall") return;
  const bool passes_dots = std::count(parameters_.begin(), parameters_.end(), "FUN") > 0;
  std::vector<PromisePtr> drawing;
  for (std::size_t p = 0; p < parameters_.size(); ++p) {
    if (translator.may_draw(matched_.by_parameter[p])) drawing.push_back(matched_.by_parameter[p]);
    if (parameters_[p] != "..." || passes_dots) continue;
    for (const Argument& argument : dots()) {
      if (translator.may_draw(argument.promise)) drawing.push_back(argument.promise);
    }
  }
  auto written = arguments.begin();
  for (const PromisePtr& next : drawing) {
    written = std::find_if(written, arguments.end(),
                           [&](const Argument& argument) { return argument.promise == next; });
    if (written == arguments.end()) {
      code.refuse("its random arguments are not in the order of its parameters",
                  "put them in that order, or assign them to variables first");
    }
    translator.force(next);
  }
}

PromisePtr Call::promise(const char* parameter) const {
  const auto found = std::find(parameters_.begin(), parameters_.end(), parameter);
  return found == parameters_.end() ? nullptr : matched_.by_parameter[found - parameters_.begin()];
}

Value Call::value(const char* parameter) {
  if (!has(parameter)) code.refuse(text("it compiles only with `", parameter, "` given"));
  return translator.force(promise(parameter));
}

void Call::replace(const char* parameter, Value value) {
  const auto found = std::find(parameters_.begin(), parameters_.end(), parameter);
  matched_.by_parameter.at(found - parameters_.begin()) = Promise::of(std::move(value));
}

Value Call::run() {
  Next next = builtins().at(name).run;
  for (auto [row, end] = methods().equal_range(name); row != end; ++row) {
    next = [method = row->second.run, next](Call& same) { return method(same, next); };
  }
  return next(*this);
}

Value Call::numbers(const char* parameter, const Value& otherwise) {
  return has(parameter) ? numbers(parameter) : otherwise;
}

Value Call::non_null_numbers(const char* parameter) {
  const Value given = value(parameter);
  if (given.kind == Value::Kind::null) code.refuse("it needs numbers, and has NULL");
  return translate::numbers(code, given);
}

bool Call::flag(const char* parameter, bool otherwise) {
  if (!has(parameter)) return otherwise;
  const Text label = text("`", parameter, "`");
  const double setting = translator.constant(value(parameter), label.c_str());
  if (std::isnan(setting)) code.refuse(label + " is NA");
  return setting != 0;
}

Function Call::function(const char* parameter) {
  const Value given = value(parameter);
  if (given.strings.size() == 1) return translator.find_function(caller, given.strings[0]);
  if (given.kind != Value::Kind::function) code.refuse(text("`", parameter, "` is no function"));
  return given.function;
}

std::vector<Value> Call::dot_values() {
  std::vector<Value> values;
  for (const Argument& argument : dots()) values.push_back(translator.force(argument.promise));
  return values;
}

std::vector<Text> Call::dot_names() const {
  std::vector<Text> names;
  for (const Argument& argument : dots()) names.push_back(argument.name);
  return names;
}

void Call::refuse_dots(std::initializer_list<const char*> names) const {
  for (const Argument& argument : dots()) {
    if (std::count(names.begin(), names.end(), argument.name) > 0)
      refuse_argument(code, argument.name);
  }
}

Value Call::invoke(const Function& function, const std::vector<Value>& values) {
  ArgumentList arguments;
  for (const Value& value : values) arguments.push_back({"", Promise::of(value)});
  arguments.insert(arguments.end(), dots().begin(), dots().end());
  return translator.call(function, arguments, caller);
}

Value Call::helper(const Text& name, const std::vector<Value>& values) {
  Captures& captures = translator.captures;
  // Helpers are visible from any compiled form.
  const int found = captures.lookup(captures.lookup(0, "base::Negate", false), name, true);
  ArgumentList arguments;
  arguments.reserve(values.size());
  for (const Value& value : values) arguments.push_back({"", Promise::of(value)});
  return translator.call(captures.value(code, found).function, arguments, caller);
}

Value call_builtin(Translator& translator, const Text& name, const ArgumentList& arguments,
                   Frame& caller) {
  const auto found = builtins().find(name);
  if (found != builtins().end()) {
    Call call(translator, caller, name, words(found->second.parameters), arguments);
    return call.run();
  }
  // R's mathematical functions of one argument need no row of their own here.
  const Operation* row = find_operation(name, 1);
  if (row == nullptr || row->rule == Rule::conversion) {
    if (find_form(name) != nullptr) {
      translator.code.refuse(text("`", name, "` is passed as a function"), "call it in function()");
    }
    if (name == "S4 methods") translator.code.refuse("it calls an S4 generic");
    const Text plain = name.substr(0, name.find("()"));
    translator.code.refuse(plain.empty() ? "it calls a function of R's that has no compiled form"
                                         : text("`", plain, "()` has no compiled form"),
                           "?`gpufuse-compiled` lists the functions that do");
  }
  Call call(translator, caller, name, {"x"}, arguments);
  return elementwise(call.code, name, {call.non_null_numbers("x")});
}

}  // namespace gpufuse::translate
