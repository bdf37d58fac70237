#include "graph/single_precision.h"

#include <algorithm>
#include <cctype>

namespace gpufuse {
namespace {

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Where the name or number that starts at `at` ends.
std::size_t end_of_word(const std::string& code, std::size_t at) {
  const bool number = is_digit(code[at]);
  const auto continues_number = [&](char c, char before) {
    return c == '.' || ((c == '-' || c == '+') && (before == 'e' || before == 'p'));
  };
  while (is_in_name(code[at]) || (number && continues_number(code[at], code[at - 1]))) ++at;
  return at;
}

bool has_word(const std::string& code, const std::string& word) {
  for (auto at = code.find(word); at != std::string::npos; at = code.find(word, at + 1)) {
    if (!is_in_name(code[at + word.size()])) return true;
  }
  return false;
}

std::string narrowed(const std::string& word, const std::string& shared) {
  if (is_digit(word[0])) {
    const bool floating = word.find_first_of(word[1] == 'x' ? "p" : ".e") != std::string::npos;
    return floating && word.back() != 'f' ? word + 'f' : word;
  }
  if (word == "GF_FP64") return "0";
  if (word == "real") return "gf_single";
  const bool ours = word.compare(0, 3, "gf_") == 0 || word.compare(0, 3, "GF_") == 0;
  return ours && !has_word(shared, word) ? word + "_single" : word;
}

}  // namespace

std::string in_single_precision(const std::string& code, const std::string& shared) {
  const std::size_t comment = std::min(code.find("//"), code.size());
  std::string result;
  for (std::size_t at = 0; at < comment;) {
    const std::size_t end = is_in_name(code[at]) ? end_of_word(code, at) : at + 1;
    result += narrowed(code.substr(at, end - at), shared);
    at = end;
  }
  return result + code.substr(comment);
}

}  // namespace gpufuse
