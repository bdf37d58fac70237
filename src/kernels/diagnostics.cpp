#include "kernels/diagnostics.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/rewrite.h"

namespace gpufuse::kernels {
namespace {

constexpr std::size_t kMostErrors = 5;
constexpr std::size_t kLongestQuote = 200;  // bytes

std::string shortened(std::string line) {
  if (line.size() <= kLongestQuote) return line;
  std::size_t end = kLongestQuote;
  while (end > 0 && (line[end] & 0xC0) == 0x80) --end;  // within a UTF-8 character
  return line.substr(0, end) + " ...";
}

std::string quote(const std::string& source, long number) {
  std::istringstream lines(source);
  std::string line;
  for (long i = 0; i < number && std::getline(lines, line); ++i) continue;
  line.erase(0, line.find_first_not_of(" \t"));
  return text("\n", number, " | ", shortened(line));
}

void remove_all(std::string& from, std::string_view part) {
  for (std::size_t at = from.find(part); at != std::string::npos; at = from.find(part, at)) {
    from.erase(at, part.size());
  }
}

}  // namespace

std::string with_line(const SourceError& error, const std::string& source) {
  std::string message = text("line ", error.line(), ": ", error.what());
  return message.insert(std::min(message.find('\n'), message.size()), quote(source, error.line()));
}

// Compilers write `file:3:14: error: text`, `error: file:3:14: text` or `file(3): error: text`.
std::string in_users_terms(const std::string& log, const std::string& source) {
  std::istringstream lines(log);
  std::string message;
  std::getline(lines, message);
  std::string others;
  std::size_t count = 0;
  for (std::string line; count < kMostErrors && std::getline(lines, line);) {
    const std::size_t label = line.find(kSourceLabel);
    const std::size_t start = label == std::string::npos ? label : line.find(": ", label);
    if (start == std::string::npos || line.find("error") == std::string::npos) {
      if (!line.empty() && others.size() < kMostErrors * kLongestQuote)
        others += "\n" + shortened(line);
      continue;
    }
    const long number = std::strtol(&line[label + std::strlen(kSourceLabel) + 1], nullptr, 10);
    std::string words = line.substr(start + 2);
    for (const char* part : {"error: ", kUserPrefix, kPrefix, "_cl_"}) remove_all(words, part);
    message += text("\nline ", number, ": ", shortened(words), quote(source, number));
    ++count;
  }
  return count > 0 ? message : message + others;
}

}  // namespace gpufuse::kernels
