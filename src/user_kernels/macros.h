// C's macros.
#pragma once

#include <map>
#include <set>

#include "user_kernels/token.h"

namespace gpufuse::kernels {

class Macros {
 public:
  // `line` is what follows #define, and is not empty.
  void define(const Tokens& line);
  void undefine(const std::string& name) { macros_.erase(name); }
  bool has(const std::string& name) const { return macros_.count(name) > 0; }

  Tokens expand(const Tokens& tokens, std::size_t depth = 0);

 private:
  struct Macro {
    bool takes_arguments = false;
    bool variadic = false;
    std::vector<std::string> parameters;
    Tokens body;
  };

  // These take from the back of `pending`, which is the input in reverse.
  void end_expansions(Tokens& pending);
  std::vector<Tokens> take_arguments(const Token& name, const Macro& macro, Tokens& pending);
  Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments,
                    std::size_t depth);
  void charge(const Token& where, const Tokens& tokens);

  std::map<std::string, Macro> macros_;
  std::set<std::string> expanding_;
  std::size_t work_ = 0;
};

}  // namespace gpufuse::kernels
