// The names of quantile()'s result.
#include <cstdio>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// R writes seven significant digits, and never the exponent that C would below this.
constexpr double kLeastPercent = 1e-3;

Labels percent_names(const Value& probs) {
  if (!probs.known || probs.length.known == 0 || probs.length.known > kShort) {
    return Labels::uncertain();
  }
  std::vector<Text> names;
  for (const double prob : *probs.known) {
    const double percent = 100 * prob + 0.0;
    if (!(percent == 0 || percent >= kLeastPercent)) return Labels::uncertain();
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.7g%%", percent);
    names.emplace_back(digits);
  }
  return Labels::of(std::move(names));
}

Value named_by_percent(Call& call) {
  Value x = call.numbers("x");
  x.layout.names = percent_names(call.numbers("probs"));
  return x;
}

const Builtins kBuiltins = {{".named_by_percent", "x probs", named_by_percent}};

}  // namespace
}  // namespace gpufuse::translate
