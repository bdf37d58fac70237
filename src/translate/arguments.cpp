// Arguments: `...`, and their matching to parameters.
#include <algorithm>

#include "translate/translator.h"

namespace gpufuse::translate {
namespace {

constexpr std::size_t kMaxParameters = 1000;

bool starts_with(const Text& whole, const Text& start) { return whole.rfind(start, 0) == 0; }

}  // namespace

ArgumentList Translator::dots_of(Frame& frame) {
  if (frame.dots) return *frame.dots;
  if (frame.function.frame != nullptr) return dots_of(*frame.function.frame);
  const int object = captures.lookup(frame.function.object, "...", false);
  if (captures.object(object).kind != Object::Kind::list) code.refuse("`...` cannot be read");
  const Value list = captures.value(code, object);
  if (list.layout.names.unknown) code.refuse("`...` is too long");
  return as_arguments(list);
}

ArgumentList Translator::arguments_of(const Syntax& call, Frame& frame) {
  ArgumentList arguments;
  for (std::size_t i = 1; i < call.parts.size(); ++i) {
    const Syntax& argument = call.parts[i];
    if (argument.kind == Syntax::Kind::symbol && argument.name == "...") {
      for (Argument& passed : dots_of(frame)) arguments.push_back(std::move(passed));
      code.hints.work += static_cast<Index>(arguments.size());
      if (arguments.size() > kMaxParts)
        code.refuse(text("`...` may have ", kMaxParts, " elements"));
    } else {
      arguments.push_back({argument.tag, promise(argument, frame)});
    }
  }
  return arguments;
}

void refuse_argument(const Code& code, const Text& name) {
  code.refuse(text("the argument `", name, "` is not supported"));
}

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
        if (used[a] || filled_in_round[p] != 0)
          code.refuse(text("`", name, "` fits several parameters, or one that is given twice"));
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
    } else if (arguments[a].name.empty()) {
      code.refuse(text("argument ", a + 1, " has no parameter that compiles"));
    } else {
      refuse_argument(code, arguments[a].name);
    }
  }
  return matched;
}

}  // namespace gpufuse::translate
