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

// A list is its parts, or, where its length or a position is computed, a rule that writes the code
// for one item.
struct ItemRule {
  int place;
  std::function<Value(const Text& i)> at;
};

// Where a vector's elements probably come from, which lets factor() guess its levels.
struct Origin {
  std::shared_ptr<const std::vector<double>> known;
  int object = -1;        // or these captured numbers
  Text id;                // their Value::id
  bool is_whole = false;  // none of them has been left out
};

// Vectors are lazy: at() writes the statements that compute one element, and returns its name.
// A single number is computed at once.
struct Value {
  // Only a list's part or an attribute is ever `deferred`: see forced().
  enum class Kind { null, numbers, strings, list, function, deferred };

  Kind kind = Kind::null;
  Type type = Type::logical;
  // Where R's type depends on the path taken: a variable with that Type. `type` is the widest.
  Text runtime_type;
  bool maybe_null = false;  // whether a length of 0 may stand for NULL
  Text null_state;  // with `maybe_null`: a variable that is 0 for no, 1 for yes and 2 for unknown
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
  // The value is the vector with the id `head` followed by `tail`, so that it can grow in place.
  Text head;
  ValuePtr tail;
  bool tail_is_rows = false;  // that holds if matrices are read row by row
  Origin origin;

  int object = -1;           // the captured number or list that this is
  std::vector<Value> parts;  // of a list; read them with part_of()
  std::shared_ptr<const ItemRule> items;
  std::shared_ptr<const std::function<Value()>> compute;  // a deferred value
  std::vector<Text> strings;
  Function function;

  Text at(const Text& i) const;
  Text at(const Text& row, const Text& col) const;
  bool is_single() const { return length.known == 1; }
  bool is_known_single() const { return known && is_single(); }
  // Whether this is one number that is known now, and is neither NA nor NaN.
  bool is_known_number() const { return is_known_single() && !std::isnan(known->front()); }
  bool maybe_matrix() const { return layout.is_matrix != "0"; }
  bool is_factor() const { return layout.inherits("factor"); }
  bool is_text() const { return kind == Kind::strings || layout.inherits(kTextClass); }
  // Whether its numbers are codes for levels.
  bool is_coded() const { return is_factor() || layout.inherits(kTextClass); }
  bool is_frame() const { return kind == Kind::list && layout.inherits("data.frame"); }
  Text runtime_type_code() const { return runtime_type.empty() ? type_code(type) : runtime_type; }
};

// The names after elements have moved in a way that is not known now.
inline Labels uncertain_if(const Labels& labels) {
  return labels.none() ? labels : Labels::uncertain();
}

// No names if all are empty.
inline Labels labels_if_any(std::vector<Text> names) {
  const bool any =
      std::any_of(names.begin(), names.end(), [](const Text& name) { return !name.empty(); });
  return any ? Labels::of(std::move(names)) : Labels();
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
// Writes the code for a deferred value. Any other is returned as it is.
Value forced(const Value& value);
Value without_attributes(Value value);
// Keeps only names and dimensions.
Value unclassed(Value value);
// The captured numbers or list that a value is, or -1.
int captured_object(const Value& value);
Origin origin_of(const Value& value);
// An expression with the meaning of Value::null_state, for any value.
Text null_state_of(const Value& value);
Value as_matrix(Value value, const Extent& rows, const Extent& cols);

}  // namespace gpufuse::translate
