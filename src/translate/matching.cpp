// R's matching of arguments to parameters.
#include <algorithm>

#include "translate/translator.h"

namespace gpufuse::translate {
namespace {

constexpr std::size_t kMaxParameters = 1000;

bool starts_with(const Text& whole, const Text& start) { return whole.rfind(start, 0) == 0; }

}  // namespace

Matched match_arguments(Code& code, const std::vector<Text>& parameters,
                        const ArgumentList& arguments) {
  const std::size_t dots =
      std::find(parameters.begin(), parameters.end(), "...") - parameters.begin();
  Matched matched{std::vector<PromisePtr>(parameters.size()), {}};
  std::vector<int> filled_in_round(parameters.size(), 0);
  std::vector<bool> used(arguments.size(), false);
  if (parameters.size() > kMaxParameters) {
    code.refuse(text("a function may have ", kMaxParameters, " parameters"));
  }
  code.hints.work += static_cast<Index>(parameters.size() * arguments.size() / 64);
  for (const int round : {1, 2}) {
    for (std::size_t a = 0; a < arguments.size(); ++a) {
      const Text& name = arguments[a].name;
      if (name.empty() || used[a]) continue;
      for (std::size_t p = 0; p < parameters.size(); ++p) {
        const bool fits =
            round == 1 ? parameters[p] == name
                       : p < dots && filled_in_round[p] != 1 && starts_with(parameters[p], name);
        if (!fits) continue;
        if (used[a] || filled_in_round[p] != 0) code.refuse(text("`", name, "` is ambiguous"));
        matched.by_parameter[p] = arguments[a].promise;
        filled_in_round[p] = round;
        used[a] = true;
      }
    }
  }
  std::size_t next = 0;
  for (std::size_t a = 0; a < arguments.size(); ++a) {
    if (used[a]) continue;
    while (next < dots && filled_in_round[next] != 0) ++next;
    if (arguments[a].name.empty() && next < dots) {
      matched.by_parameter[next++] = arguments[a].promise;
    } else if (dots < parameters.size()) {
      matched.dots.push_back(arguments[a]);
    } else {
      code.refuse(arguments[a].name.empty()
                      ? "there are too many arguments"
                      : text("the argument `", arguments[a].name, "` is not supported"));
    }
  }
  return matched;
}

}  // namespace gpufuse::translate
