// Complex values are numbers with a class, which no other builtin accepts. These pass them to the
// helpers in R/compile-complex.R.
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

bool is_complex(const Value& x) { return x.layout.inherits("complex"); }

Value complex_operator(Call& call, const Next& next) {
  std::vector<Value> operands = call.dot_values();
  if (std::none_of(operands.begin(), operands.end(), is_complex)) return next(call);
  operands.insert(operands.begin(), string_value({call.name}));
  return call.helper("complex_operator", operands);
}

Value complex_part(Call& call, const Next& next) {
  const ArgumentList& given = call.dots();
  if (given.empty() || !given[0].promise) return next(call);
  const Value z = call.translator.force(given[0].promise);
  if (!is_complex(z)) return next(call);
  std::vector<Value> parts;
  for (const char* name : {"real_part", "imaginary_part"}) {
    call.replace_dot(0, call.helper(name, {z}));
    parts.push_back(next(call));
  }
  return call.helper("complex_of", parts);
}

// Sums are linear, so they too take each part by itself.
Value complex_sum(Call& call, const Next& next) {
  return call.dots().size() == 1 ? complex_part(call, next) : next(call);
}

Value absolute(Call& call) {
  const Value x = call.value("x");
  if (is_complex(x)) return call.helper("complex_modulus", {x});
  return elementwise(call.code, "abs", {call.non_null_numbers("x")});
}

const Builtins kBuiltins = {{"abs", "x", absolute}};

const Methods kMethods = {{"+", complex_operator}, {"-", complex_operator}, {"*", complex_operator},
                          {"/", complex_operator}, {"[", complex_part},     {"sum", complex_sum}};

}  // namespace
}  // namespace gpufuse::translate
