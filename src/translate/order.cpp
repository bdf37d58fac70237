// order(), on which the compiled forms for sorting, ranks and quantiles rest.
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

Value order(Call& call) {
  Code& code = call.code;
  if (call.dots().size() != 1 || !call.dots()[0].name.empty()) {
    code.refuse("it may have only one key and `decreasing`");
  }
  const Value x = converted(code, call.dot_values()[0], Type::float64);
  const Text decreasing = condition(code, call.numbers("decreasing", truth(false)));
  code.need_file("translate/order.cl");
  const bool is_short = x.length.most <= kShort;
  const auto keys = std::make_shared<Store>(code, Type::float64, x.length.most, !is_short);
  const auto positions = std::make_shared<Store>(code, Type::integer, x.length.most, !is_short);
  keys->reserve(x.length);
  positions->reserve(x.length);
  code.loop(x.length, [&](const Text& i) {
    const Text key = x.at(i);
    keys->set(i, text("(", decreasing, " ? -", key, " : ", key, ")"));
  });
  if (is_short) {
    // Counting the elements that come first has no branches, which suits a GPU.
    code.loop(x.length, [&](const Text& i) {
      const Text key = keys->get(i);
      const Text rank = code.counter();
      code.loop(x.length, [&](const Text& j) {
        code.line(rank, " += gf_comes_before(", keys->get(j), ", ", j, ", ", key, ", ", i, ");");
      });
      positions->set(rank, plus(i, "1"));
    });
  } else {
    code.charge(x.length.code);
    code.line("gf_order(call, ", keys->name(), ", ", positions->name(), ", ", x.length.code, ");");
  }
  Value result = positions->view(x.length);
  result.positive = true;
  return result;
}

const Builtins kBuiltins = {{"order", "... decreasing", order}};

}  // namespace
}  // namespace gpufuse::translate
