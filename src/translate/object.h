// R's code and data as the translator sees them. The bridge supplies both.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "graph/node.h"

namespace gpufuse::translate {

// The deepest nest of calls, in one function or through several.
inline constexpr int kMaxNesting = 300;

// The name of a closure that stands for a formula, which is its body.
inline constexpr const char* kFormula = "a formula";

struct Syntax {
  enum class Kind { symbol, number, string, null, call, function, empty, too_deep, other };

  Kind kind = Kind::other;
  std::string name;  // a symbol or a string
  Type type = Type::float64;
  double number = 0;  // NaN for an integer NA too
  // A call: the function, then the arguments. A function: its parameters' defaults, then its body.
  std::vector<Syntax> parts;
  std::string tag;  // the argument's or parameter's name
  std::function<std::string()> show;

  bool is_call_to(const char* function) const {
    return kind == Kind::call && parts[0].kind == Kind::symbol && parts[0].name == function;
  }
};

struct ComputedLabels;

// The names along a vector, or along one side of a matrix.
struct Labels {
  std::shared_ptr<const std::vector<std::string>> known;
  bool unknown = false;  // there may be names, but only the running function would know them
  // With `unknown`: how it would, if that is known (labels.h).
  std::shared_ptr<const ComputedLabels> computed{};
  // With `unknown`, for a value that is a matrix on some paths: its names on the others.
  std::shared_ptr<const std::vector<std::string>> of_vector{};

  bool none() const { return !known && !unknown; }
  // Empty if the names are not known.
  std::string at(Index i) const { return known ? (*known)[i] : ""; }
  // The first position of a name, or -1.
  Index find(const std::string& name) const {
    if (!known || name.empty()) return -1;
    const auto found = std::find(known->begin(), known->end(), name);
    return found == known->end() ? -1 : found - known->begin();
  }
  bool operator==(const Labels& other) const {
    return known && other.known ? *known == *other.known
                                : !known && !other.known && unknown == other.unknown;
  }
  static Labels of(std::vector<std::string> names) {
    return {std::make_shared<const std::vector<std::string>>(std::move(names)), false};
  }
  static Labels uncertain() { return {nullptr, true}; }
};

class Object;
struct Operand;
using ObjectPtr = std::shared_ptr<Object>;

// An R value, which stays valid during one call from R.
class Object : public Resource {
 public:
  enum class Kind { absent, null, numbers, strings, list, closure, builtin, other };

  Kind kind = Kind::other;
  std::string name;  // a builtin's name; for `other`, words such as "a factor"
  Type type = Type::float64;
  Index length = 0;
  std::vector<Index> dim;  // a data frame has these too
  Labels names;
  Labels row_names;
  Labels col_names;
  std::vector<Labels> more_names;  // along an array's third and later sides
  Labels side_names;
  // Text that is too long for `strings` comes as a factor would, with the class "character".
  std::vector<std::string> classes;
  Labels levels;  // of a factor, whose numbers are the codes
  Index level_count = 0;
  std::vector<std::string> strings;
  // A closure's code, which is the same pointer each time that code is met.
  std::shared_ptr<const Syntax> syntax;
  // One of R's own constants, or a closure that stands in for one of R's own functions.
  bool from_library = false;
  bool from_package = false;  // a closure of some namespace

  // What `name` means in a closure's environment. "..." gives a list; "pkg::name" is allowed.
  virtual ObjectPtr lookup(const std::string& name, bool function) const = 0;
  virtual ObjectPtr element(Index i) const = 0;
  // The first of the numbers.
  virtual double number() const = 0;
  // The numbers if the host holds them, and else null.
  virtual const void* host_values() const = 0;
  virtual NodePtr node() const = 0;
  // Calls a function of the package's namespace. An Operand's `object` is a place in `objects`.
  virtual ObjectPtr call(const std::string& function, const std::vector<Operand>& operands,
                         const std::vector<ObjectPtr>& objects) const = 0;
};

// An argument for R: a captured object, or else NULL, numbers or strings that are known now.
struct Operand {
  int object = -1;
  Object::Kind kind = Object::Kind::null;
  Type type = Type::float64;
  std::vector<double> numbers;
  std::vector<std::string> strings;
};

}  // namespace gpufuse::translate
