// What is known, while translating, about a value that the device will compute.
#pragma once

#include <cmath>
#include <optional>

#include "translate/layout.h"

namespace gpufuse::translate {

// A Type as device code holds it.
inline Text type_code(Type type) { return text(static_cast<int>(type)); }

class Store;
struct Frame;
using Element = std::function<Text(const Text& i)>;
using Cell = std::function<Text(const Text& row, const Text& col)>;

struct Function {
  Text builtin;
  const Syntax* syntax = nullptr;
  Frame* frame = nullptr;  // where translated code defined it
  int object = -1;         // the captured closure in whose environment lookups end
  bool from_library = false;
  const Text* name = nullptr;  // by which it was called, for messages
};

// Vectors are lazy: at() writes the statements that compute one element, and returns its name.
// A single number is computed at once.
struct Value {
  enum class Kind { null, numbers, strings, list, function };

  Kind kind = Kind::null;
  Type type = Type::logical;
  // Where R's type depends on the path taken: a variable with that Type. `type` is the widest.
  Text runtime_type;
  bool maybe_null = false;  // whether a length of 0 may stand for NULL
  Extent length;
  Layout layout;

  Text id;  // vectors with one id have the same elements
  std::shared_ptr<const Element> element;
  std::shared_ptr<const Cell> cell;  // spares a matrix the division of a flat position
  int cost = 0;                      // instructions for an element, roughly
  int statements = 0;                // statements for an element, roughly
  bool loops = false;                // whether each element is a loop
  std::vector<const Store*> reads;   // variables' storage, which may change

  // Facts that make subscripts and lengths cheaper.
  std::shared_ptr<const std::vector<double>> known;  // the elements
  std::optional<Extent> extent;                      // the number is this length
  Text step;              // for consecutive whole numbers, code for their difference: 1 or -1
  bool never_na = false;  // a single integer that is certainly not NA
  bool positive = false;  // all at least 1
  // With `positive`: none is NA, and each is a whole number up to this.
  std::optional<Extent> at_most;
  ValuePtr negated;  // the value is -negated, as in x[-i]
  // The value is dense[mask], so that a reduction needs no positions.
  ValuePtr dense;
  ValuePtr mask;

  int object = -1;           // the captured number or list that this is
  std::vector<Value> parts;  // of a list; for a captured data frame, see frame_part()
  std::vector<Text> strings;
  Function function;

  Text at(const Text& i) const;
  Text at(const Text& row, const Text& col) const;
  bool is_single() const { return length.known == 1; }
  bool is_known_single() const { return known && is_single(); }
  // Whether this is one number that is known now, and is neither NA nor NaN.
  bool is_known_number() const { return is_known_single() && !std::isnan(known->front()); }
  bool maybe_matrix() const { return layout.is_matrix != "0"; }
  Text runtime_type_code() const { return runtime_type.empty() ? type_code(type) : runtime_type; }
};

// The names after elements have moved in a way that is not known now.
inline Labels uncertain_if(const Labels& labels) {
  return labels.none() ? labels : Labels::uncertain();
}

Text literal(double number, Type type);
std::optional<Index> literal_index(const Text& code);
// Index arithmetic that leaves out zeros and ones.
Text plus(const Text& a, const Text& b);
Text times(const Text& a, const Text& b);

// `code` names a variable that never changes, or is a literal.
Value single(Type type, const Text& code);
Value number(double value, Type type = Type::float64);
Value truth(bool value);
Value element_of(const Value& x, const Text& i);
Value length_value(const Extent& length);
Value empty_vector(Type type);
Value string_value(std::vector<Text> strings);
Value list_value(std::vector<Value> parts, Labels names);
Value function_value(Function function);
Value without_attributes(Value value);
Value as_matrix(Value value, const Extent& rows, const Extent& cols);

}  // namespace gpufuse::translate
