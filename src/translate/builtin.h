// R's own functions, as the translator knows them. More are records' compiled forms.
#pragma once

#include "translate/translator.h"

namespace gpufuse::translate {

// A call to a builtin, with its arguments matched. Each is evaluated when first asked for.
class Call {
 public:
  Call(Translator& translator, Frame& caller, Text name, std::vector<Text> parameters,
       const ArgumentList& arguments);

  PromisePtr promise(const char* parameter) const;
  bool has(const char* parameter) const { return promise(parameter) != nullptr; }
  Value value(const char* parameter);
  // Gives an argument another value.
  void replace(const char* parameter, Value value);
  void replace_dot(std::size_t i, Value value) {
    matched_.dots[i].promise = Promise::of(std::move(value));
  }
  Value numbers(const char* parameter) { return translate::numbers(code, value(parameter)); }
  Value numbers(const char* parameter, const Value& otherwise);
  // Unlike numbers(), refuses NULL.
  Value non_null_numbers(const char* parameter);
  // A TRUE or FALSE that must be known now.
  bool flag(const char* parameter, bool otherwise);
  // A function, or its name.
  Function function(const char* parameter);
  // Makes the call, through all the builtin's methods.
  Value run();
  const ArgumentList& dots() const { return matched_.dots; }
  std::vector<Value> dot_values();
  std::vector<Text> dot_names() const;
  // Refuses arguments of these names, which `...` would otherwise take as data.
  void refuse_dots(std::initializer_list<const char*> names) const;
  // Calls a function of the user's with these values, followed by `...`.
  Value invoke(const Function& function, const std::vector<Value>& values);
  // Calls a function that define_helper() has defined.
  Value helper(const Text& name, const std::vector<Value>& values);

  Translator& translator;
  Code& code;
  Frame& caller;
  const Text name;

 private:
  // Evaluates the arguments that draw random numbers, in the order in which R does.
  void order_draws(const ArgumentList& arguments);

  std::vector<Text> parameters_;
  Matched matched_;
};

struct Builtin {
  const char* name;
  const char* parameters;  // R's names for them, separated by spaces
  Value (*run)(Call&);
};
// Each file adds its builtins to the table with one static object of this type.
struct Builtins {
  Builtins(std::initializer_list<Builtin> rows);
};

// What a builtin does for other values than plain numbers, such as factors. A method gets the call
// first, and passes it to `next` if the values are not its own.
using Next = std::function<Value(Call&)>;
struct Method {
  const char* name;
  Value (*run)(Call&, const Next& next);
};
struct Methods {
  Methods(std::initializer_list<Method> rows);
};

Value call_builtin(Translator& translator, const Text& name, const ArgumentList& arguments,
                   Frame& caller);

// A construct that takes its arguments as syntax, such as `if`.
using Form = Value (*)(Translator& translator, const Syntax& call, Frame& frame, bool wanted);
// Each file adds its forms to the table with one static object of this type.
struct Forms {
  Forms(std::initializer_list<std::pair<const char*, Form>> rows);
};
// Null for other names.
Form find_form(const Text& name);
Value assignment(Translator& translator, const Syntax& call, Frame& frame, bool wanted);
Value for_loop(Translator& translator, const Syntax& call, Frame& frame, bool wanted);
Value while_loop(Translator& translator, const Syntax& call, Frame& frame, bool wanted);

Value dollar(Translator& translator, const Syntax& call, Frame& frame, bool wanted);

// Refuses a form with too few or too many arguments.
void check_form(Code& code, const Syntax& call, std::size_t least, std::size_t most);

bool has_assignment(const Syntax& syntax);

// Writes a loop over `values` with `as_loop`. If that is refused and they are few and known, it has
// `written_out` write each turn by itself instead, where the turn's value is a constant.
Value loop_or_turns(Code& code, const Value& values, const std::function<Value()>& as_loop,
                    const std::function<Value()>& written_out);

struct Branch {
  Text header;
  std::function<Value()> body;
};
// Writes an if-else chain, of which one branch always runs. `pieces` is the branches' syntax.
Value choose(Translator& translator, Frame& frame, const std::vector<const Syntax*>& pieces,
             const std::vector<Branch>& branches, bool wanted);

// Whose attributes the result of an element-wise operation takes.
enum class Attributes { of_operator, of_longest, of_first };
// A row of the operation table. `literals` are its last operands, which are never converted.
Value elementwise(Code& code, const Text& name, const std::vector<Value>& operands,
                  Attributes attributes = Attributes::of_operator,
                  const std::vector<Text>& literals = {});
Layout combined_layout(Code& code, const std::vector<Value>& operands, const Extent& length,
                       Attributes attributes, bool arithmetic);
// The length that operands are recycled to.
Extent recycled_length(Code& code, const std::vector<Value>& operands, bool warns);

// The elements of a list, or of a vector whose length is short and known.
std::vector<Value> elements_of(Translator& translator, const Value& x);
Value unlisted(Translator& translator, const Value& list);
Value concatenated(Code& code, const std::vector<Value>& parts, const std::vector<Text>& tags);

}  // namespace gpufuse::translate
