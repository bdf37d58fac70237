// Integer expressions, for #if and for the sizes of arrays.
#include <cstdlib>

#include "user_kernels/token.h"

namespace gpufuse::kernels {
namespace {

// From the loosest to the tightest.
constexpr std::string_view kOperators[] = {"||",    "&&",        "|",     "^",   "&",
                                           "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

// Unsigned where overflow would be undefined.
using Bits = std::uint64_t;

class Parser {
 public:
  Parser(const Tokens& tokens, Span span) : tokens_(tokens), rest_(span) {}

  std::optional<Index> whole() {
    const Index value = choice(0);
    return valid_ && rest_.begin == rest_.end ? std::optional(value) : std::nullopt;
  }

 private:
  const Token* take(std::string_view words) {
    const bool found = valid_ && rest_.begin < rest_.end && tokens_[rest_.begin].is_any(words);
    return found ? &tokens_[rest_.begin++] : nullptr;
  }
  Index fail() {
    valid_ = false;
    return 0;
  }

  Index choice(std::size_t depth) {
    const Index condition = binary(0, depth);
    if (take("?") == nullptr) return condition;
    const Index yes = choice(depth + 1);
    const Index no = take(":") != nullptr ? choice(depth + 1) : fail();
    return condition != 0 ? yes : no;
  }

  Index binary(std::size_t level, std::size_t depth) {
    if (level == std::size(kOperators)) return unary(depth);
    Index value = binary(level + 1, depth);
    while (const Token* operation = take(kOperators[level])) {
      value = apply(*operation, value, binary(level + 1, depth));
    }
    return value;
  }

  Index unary(std::size_t depth) {
    if (depth > kMaxNesting || rest_.begin == rest_.end) return fail();
    if (take("+") != nullptr) return unary(depth + 1);
    if (take("-") != nullptr) return static_cast<Index>(-static_cast<Bits>(unary(depth + 1)));
    if (take("~") != nullptr) return ~unary(depth + 1);
    if (take("!") != nullptr) return unary(depth + 1) == 0 ? 1 : 0;
    if (take("(") != nullptr) {
      const Index value = choice(depth + 1);
      return take(")") != nullptr ? value : fail();
    }
    const Token& token = tokens_[rest_.begin++];
    if (token.text.size() == 3 && token.text[0] == '\'') return token.text[1];
    char* suffix = nullptr;
    const auto value = static_cast<Index>(std::strtoull(token.text.c_str(), &suffix, 0));
    const bool whole = token.kind == Token::number && suffix[std::strspn(suffix, "uUlL")] == '\0';
    return whole ? value : fail();
  }

  static Index apply(const Token& operation, Index a, Index b) {
    const auto x = static_cast<Bits>(a);
    const auto y = static_cast<Bits>(b);
    // A zero divisor is legal in a branch that is not taken.
    const bool divides = b != 0 && b != -1;
    const std::pair<std::string_view, Bits> results[] = {{"||", a != 0 || b != 0},
                                                         {"&&", a != 0 && b != 0},
                                                         {"|", x | y},
                                                         {"^", x ^ y},
                                                         {"&", x & y},
                                                         {"==", a == b},
                                                         {"!=", a != b},
                                                         {"<", a < b},
                                                         {">", a > b},
                                                         {"<=", a <= b},
                                                         {">=", a >= b},
                                                         {"<<", x << (y & 63)},
                                                         {">>", a >> (y & 63)},
                                                         {"+", x + y},
                                                         {"-", x - y},
                                                         {"*", x * y},
                                                         {"/", divides ? a / b : x * y},
                                                         {"%", divides ? a % b : 0}};
    for (const auto& [name, result] : results) {
      if (operation.is(name)) return static_cast<Index>(result);
    }
    return 0;
  }

  const Tokens& tokens_;
  Span rest_;
  bool valid_ = true;
};

}  // namespace

std::optional<Index> constant_value(const Tokens& tokens, Span span) {
  return Parser(tokens, span).whole();
}

}  // namespace gpufuse::kernels
