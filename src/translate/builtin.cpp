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

std::vector<Text> words(const char* line) {
  std::istringstream stream(line);
  return {std::istream_iterator<Text>(stream), {}};
}

}  // namespace

Builtins::Builtins(std::initializer_list<Builtin> rows) {
  for (const Builtin& row : rows) builtins().emplace(row.name, row);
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
      matched_(match_arguments(code, parameters_, arguments)) {}

PromisePtr Call::promise(const char* parameter) const {
  const auto found = std::find(parameters_.begin(), parameters_.end(), parameter);
  return found == parameters_.end() ? nullptr : matched_.by_parameter[found - parameters_.begin()];
}

Value Call::value(const char* parameter) { return translator.force(promise(parameter)); }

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

Value call_builtin(Translator& translator, const Text& name, const ArgumentList& arguments,
                   Frame& caller) {
  const auto found = builtins().find(name);
  if (found != builtins().end()) {
    Call call(translator, caller, name, words(found->second.parameters), arguments);
    return found->second.run(call);
  }
  // R's mathematical functions of one argument need no row of their own here.
  const Operation* row = find_operation(name, 1);
  if (row == nullptr || row->rule == Rule::conversion) {
    translator.code.refuse("the device has no such function");
  }
  Call call(translator, caller, name, {"x"}, arguments);
  return elementwise(call.code, name, {call.non_null_numbers("x")});
}

}  // namespace gpufuse::translate
