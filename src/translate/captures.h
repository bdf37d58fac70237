// The R values that a function uses besides its inputs. They become kernel arguments.
#pragma once

#include <variant>

#include "translate/vector.h"

namespace gpufuse::translate {

using KernelArgument = std::variant<int, double, BufferPtr>;

// The R objects that one call from R uses, and their distinct lengths above kShort. Those lengths
// are kernel arguments: a translation depends only on which are equal, so it serves data of other
// sizes.
struct CapturedObjects {
  std::vector<ObjectPtr> objects;
  std::vector<Index> lengths;

  Extent extent(Index n);
  // Everything about an object that a translation may depend on.
  Text signature(const Object& object);
};

// Stands for a captured object among the arguments of Captures::call().
inline Value object_value(int object) {
  Value value = list_value({}, {});
  value.object = object;
  return value;
}

// Records each step by which the translator reached an object, so that a later call can take the
// same steps and see whether the translation still holds.
class Captures {
 public:
  // The roots are the function and its extra arguments.
  Captures(const std::vector<ObjectPtr>& roots, CapturedObjects reached);

  const Object& object(int i) const { return *reached_.objects[i]; }
  int lookup(int closure, const Text& name, bool function);
  int element(int list, Index position);
  Value value(Code& code, int i);
  // Calls a function of the package's namespace in R, now and again at each replay. The arguments
  // are captured objects or constants.
  int call(Code& code, const Text& function, const std::vector<Value>& arguments);
  Value computed(Code& code, const Text& function, const std::vector<Value>& arguments);
  // Refuses a class that has its own methods for subscripts, length() and the like.
  void check_methods(Code& code, const std::vector<Text>& classes, int closure);
  Extent extent(Index n) { return reached_.extent(n); }
  // Returns a captured number, and makes the translation hold only for that value of it.
  double pin(int i);

  // The text of GF_USER_PARAMS, or without types of GF_USER_ARGS.
  Text parameters(bool with_types) const;
  // Ends the translation, and gives up the objects.
  CapturedObjects finish();
  // Goes on with the objects that replay() reached.
  void resume(CapturedObjects reached) { reached_ = std::move(reached); }

  // Takes the recorded steps from new roots. False if anything that matters differs.
  bool replay(const std::vector<ObjectPtr>& roots, CapturedObjects& reached) const;
  // The values of the parameters, uploaded where need be.
  std::vector<KernelArgument> arguments(const CapturedObjects& reached);

 private:
  enum class How { root, variable, function, element, call };
  struct Step {
    How how;
    int from;
    Text name;
    Index position;
    Text signature;
    std::shared_ptr<const Syntax> syntax;  // kept alive for messages
    std::optional<double> pinned;
    std::vector<Operand> operands{};
  };
  struct Parameter {
    Text c_type;
    // The host values last uploaded, which spare an upload while they stay the same.
    std::vector<char> bytes;
    BufferPtr buffer;
  };

  int take(Step step);
  static ObjectPtr follow(const Step& step, const CapturedObjects& reached);
  Value numbers_value(Code& code, int i);
  Value list_of(Code& code, int i);
  Value computed_item(Code& code, int i, const Text& position);
  Value with_attributes(Code& code, Value value, int i);
  static BufferPtr buffer_for(const Object& object, Parameter& parameter);

  CapturedObjects reached_;
  std::vector<Step> steps_;
  std::map<std::tuple<How, int, Text, Index>, int> taken_;
  std::map<int, Parameter> parameters_;
};

}  // namespace gpufuse::translate
