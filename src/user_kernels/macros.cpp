#include "user_kernels/macros.h"

#include <algorithm>

namespace gpufuse::kernels {
namespace {

// A name met inside its own expansion is never expanded again. It is marked by having an output.
bool is_settled(const Token& token) { return !token.output.empty(); }

Token stringify(const Tokens& tokens) {
  Token result;
  result.kind = Token::quoted;
  for (const Token& token : tokens) {
    if (token.after_space && !result.text.empty()) result.text += ' ';
    for (const char c : token.text) {
      if (c == '"' || c == '\\') result.text += '\\';
      result.text += c;
    }
  }
  result.text = '"' + result.text + '"';
  return result;
}

}  // namespace

void Macros::define(const Tokens& line) {
  Macro macro;
  std::size_t at = 1;
  macro.takes_arguments = line.size() > 1 && line[1].is("(") && !line[1].after_space;
  if (macro.takes_arguments) {
    for (at = 2; at < line.size() && !line[at].is(")"); ++at) {
      macro.variadic = line[at].is("...");
      if (line[at].kind == Token::word) macro.parameters.push_back(line[at].text);
      if (macro.variadic && line[at - 1].kind != Token::word) {
        macro.parameters.emplace_back("__VA_ARGS__");
      }
    }
    if (at++ == line.size()) refuse(line[0], "the parameters of `", line[0].text, "` lack a `)`.");
    if (macro.parameters.size() > kMaxNesting) {
      refuse(line[0], "a macro may have at most ", kMaxNesting, " parameters.");
    }
  }
  macro.body.assign(line.begin() + at, line.end());
  macros_[line[0].text] = std::move(macro);
}

void Macros::charge(const Token& where, const Tokens& tokens) {
  // Long tokens count by their size, since pasting can double that at each step.
  for (const Token& token : tokens) work_ += 1 + token.text.size() / 32;
  if (++work_ > kMaxTokens) {
    refuse(where, "the macros expand to more than the limit of ", kMaxTokens, " tokens.");
  }
}

// A token of kind `directive` marks where the expansion of the macro with its name ends.
void Macros::end_expansions(Tokens& pending) {
  for (; !pending.empty() && pending.back().kind == Token::directive; pending.pop_back()) {
    expanding_.erase(pending.back().text);
  }
}

std::vector<Tokens> Macros::take_arguments(const Token& name, const Macro& macro, Tokens& pending) {
  std::vector<Tokens> arguments(1);
  pending.pop_back();
  for (int open = 1;; pending.pop_back()) {
    end_expansions(pending);
    if (pending.empty()) refuse(name, "the arguments of the macro `", name.text, "` lack a `)`.");
    const Token& token = pending.back();
    open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (open == 0) break;
    const bool in_rest = macro.variadic && arguments.size() == macro.parameters.size();
    if (open == 1 && token.is(",") && !in_rest) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  pending.pop_back();
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (macro.variadic && arguments.size() + 1 == macro.parameters.size()) arguments.emplace_back();
  if (arguments.size() != macro.parameters.size()) {
    refuse(name, "the macro `", name.text, "` takes ", macro.parameters.size(), " arguments, not ",
           arguments.size(), ".");
  }
  for (const Tokens& argument : arguments) charge(name, argument);
  return arguments;
}

Tokens Macros::substitute(const Token& name, const Macro& macro,
                          const std::vector<Tokens>& arguments, std::size_t depth) {
  const Tokens& body = macro.body;
  const auto argument_at = [&](std::size_t i) -> const Tokens* {
    if (i == body.size()) return nullptr;
    const auto found = std::find(macro.parameters.begin(), macro.parameters.end(), body[i].text);
    return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
  };
  Tokens out;
  bool has_left = false;  // whether there is something for ## to paste onto
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i].is("##")) {
      charge(name, {});
      continue;
    }
    const bool pasted = i > 0 && body[i - 1].is("##");
    Tokens part{body[i]};
    if (body[i].is("#") && argument_at(i + 1) != nullptr) {
      part = {stringify(*argument_at(++i))};
    } else if (const Tokens* argument = argument_at(i)) {
      const bool raw = pasted || (i + 1 < body.size() && body[i + 1].is("##"));
      part = raw ? *argument : expand(*argument, depth + 1);
    }
    const bool empty = part.empty();
    if (pasted && has_left && out.back().is(",")) {
      // GNU's `, ## __VA_ARGS__`.
      if (empty) out.pop_back();
      has_left = false;
    } else if (pasted && has_left && !empty) {
      const Tokens joined = tokenise(out.back().text + part[0].text);
      if (joined.size() != 1) refuse(name, "`##` in `", name.text, "` does not give one token.");
      out.pop_back();
      part[0] = joined[0];
    }
    has_left = !empty || (pasted && has_left);
    charge(name, part);
    out.insert(out.end(), part.begin(), part.end());
  }
  for (Token& token : out) token.line = name.line;
  return out;
}

Tokens Macros::expand(const Tokens& tokens, std::size_t depth) {
  Tokens pending(tokens.rbegin(), tokens.rend());
  Tokens out;
  for (end_expansions(pending); !pending.empty(); end_expansions(pending)) {
    Token token = std::move(pending.back());
    pending.pop_back();
    const auto found = macros_.find(token.text);
    if (expanding_.count(token.text) > 0) token.output = token.text;
    bool expands = found != macros_.end() && !is_settled(token);
    if (expands && found->second.takes_arguments) {
      end_expansions(pending);
      expands = !pending.empty() && pending.back().is("(");
    }
    if (!expands) {
      out.push_back(std::move(token));
      continue;
    }
    if (depth + expanding_.size() >= kMaxNesting) {
      refuse(token, "macros are nested beyond the limit of ", kMaxNesting, ".");
    }
    const Macro& macro = found->second;
    std::vector<Tokens> arguments;
    if (macro.takes_arguments) arguments = take_arguments(token, macro, pending);
    const Tokens result = substitute(token, macro, arguments, depth);
    expanding_.insert(token.text);
    token.kind = Token::directive;
    pending.push_back(std::move(token));
    pending.insert(pending.end(), result.rbegin(), result.rend());
  }
  return out;
}

}  // namespace gpufuse::kernels
