// Directives. They are settled here, not by the compiler, because a macro or a conditional may
// decide a kernel's signature, or hide a word that has to be rewritten.
#include "user_kernels/macros.h"

namespace gpufuse::kernels {
namespace {

// The beginnings of the names of the toolkit's headers that add to what device code can do.
constexpr std::string_view kDeviceHeaders[] = {
    "cuda/",         "cub/",           "cooperative_groups", "cuda_fp",         "cuda_bf",
    "cuda_pipeline", "cuda_awbarrier", "cuComplex.h",        "curand_kernel.h", "mma.h"};
// Other headers in <> are ignored, and so are these in quotes. What they declare for device code is
// built in, or comes from inst/kernels/dialects.
constexpr std::string_view kRuntimeHeaders =
    "cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h "
    "device_atomic_functions.h math_functions.h math_constants.h vector_types.h "
    "vector_functions.h stdio.h stdlib.h stdint.h math.h float.h limits.h";

std::string join(const Tokens& tokens, const char* separator) {
  std::string joined;
  for (const Token& token : tokens) joined += (joined.empty() ? "" : separator) + token.text;
  return joined;
}

class Preprocessor {
 public:
  Tokens run(const Tokens& tokens) {
    for (std::size_t at = 0; at < tokens.size();) {
      if (!tokens[at].starts_line || !tokens[at].is("#")) {
        if (active()) text_.push_back(tokens[at]);
        ++at;
        continue;
      }
      flush();
      const std::size_t name = ++at;
      while (at < tokens.size() && !tokens[at].starts_line) ++at;
      if (name < at) obey(tokens[name], Tokens(tokens.begin() + name + 1, tokens.begin() + at));
    }
    if (!branches_.empty()) throw SourceError(branches_.back().line, "this `#if` has no `#endif`.");
    flush();
    return std::move(out_);
  }

 private:
  struct Branch {
    int line;
    bool active;
    bool settled;  // no later #elif or #else applies
  };

  bool active() const { return branches_.empty() || branches_.back().active; }

  void flush() {
    for (Token& token : macros_.expand(text_)) out_.push_back(std::move(token));
    text_.clear();
  }

  void keep(const Token& name, const std::string& rest) {
    out_.push_back({Token::directive, text("#", name.text, " ", rest), name.line, true, true, ""});
  }

  void obey(const Token& name, const Tokens& rest) {
    if (name.is_any("if ifdef ifndef")) {
      const bool chosen = active() && holds(name, rest);
      branches_.push_back({name.line, chosen, chosen || !active()});
    } else if (name.is_any("elif else endif")) {
      if (branches_.empty()) refuse(name, "this `#", name.text, "` has no `#if`.");
      if (name.is("endif")) return branches_.pop_back();
      Branch& branch = branches_.back();
      branch.active = !branch.settled && (name.is("else") || holds(name, rest));
      branch.settled = branch.settled || branch.active;
    } else if (!active() || name.is_any("line warning") || name.kind == Token::number) {
      return;
    } else if (name.is("define")) {
      macro_name(name, rest);
      macros_.define(rest);
    } else if (name.is("undef")) {
      macros_.undefine(macro_name(name, rest));
    } else if (name.is("include")) {
      include(name, join(rest, ""));
    } else if (name.is("pragma")) {
      if (rest.empty() || rest[0].is("once")) return;
      keep(name, join(rest[0].is("unroll") ? macros_.expand(rest) : rest, " "));
    } else if (name.is("error")) {
      refuse(name, "#error ", join(rest, " "));
    } else {
      refuse(name, "`#", name.text, "` is not a directive.");
    }
  }

  static const std::string& macro_name(const Token& name, const Tokens& rest) {
    if (rest.empty() || rest[0].kind != Token::word)
      refuse(name, "`#", name.text, "` needs a name.");
    return rest[0].text;
  }

  void include(const Token& name, const std::string& quoted) {
    Token header;
    if (quoted.size() > 2) header.text = quoted.substr(1, quoted.size() - 2);
    const bool is_path = header.begins_with("/") || header.text.find("..") != std::string::npos;
    for (const std::string_view start : kDeviceHeaders) {
      if (!is_path && header.begins_with(start)) return keep(name, text("<", header.text, ">"));
    }
    if (header.is_any(kRuntimeHeaders) || (!is_path && quoted[0] == '<')) return;
    refuse(name, "a kernel cannot include ", quoted,
           ".\nJoin the files instead: `gpu_kernel(c(readLines(header), readLines(file)))`.");
  }

  bool holds(const Token& name, const Tokens& rest) {
    if (name.is_any("ifdef ifndef")) return macros_.has(macro_name(name, rest)) == name.is("ifdef");
    Tokens condition;
    for (std::size_t i = 0; i < rest.size(); ++i) {
      condition.push_back(rest[i]);
      if (!rest[i].is("defined") || i + 1 == rest.size()) continue;
      const bool bracketed = rest[i + 1].is("(") && i + 3 < rest.size();
      condition.back().text = macros_.has(rest[i + (bracketed ? 2 : 1)].text) ? "1" : "0";
      condition.back().kind = Token::number;
      i += bracketed ? 3 : 1;
    }
    condition = macros_.expand(condition);
    for (Token& token : condition) {
      if (token.kind != Token::word) continue;
      token.text = token.is("true") ? "1" : "0";
      token.kind = Token::number;
    }
    const std::optional<Index> value = constant_value(condition, {0, condition.size()});
    if (!value) refuse(name, "the condition of `#", name.text, "` is not an integer expression.");
    return *value != 0;
  }

  Macros macros_;
  std::vector<Branch> branches_;
  Tokens text_;  // since the last directive
  Tokens out_;
};

}  // namespace

Tokens preprocess(const Tokens& tokens, const std::string& definitions) {
  Tokens all = tokenise(definitions);
  all.insert(all.end(), tokens.begin(), tokens.end());
  return Preprocessor().run(all);
}

}  // namespace gpufuse::kernels
