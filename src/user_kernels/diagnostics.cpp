#include "user_kernels/diagnostics.h"

#include <algorithm>
#include <cstdlib>

#include "user_kernels/rewrite.h"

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

// Follows the #line directives of `code` to its line `physical`. 0 if that is not the user's.
long users_line(const std::string& code, long physical) {
  std::istringstream lines(code);
  std::string line;
  long number = 0;
  for (long i = 1; i < physical && std::getline(lines, line); ++i) {
    if (number > 0) ++number;
    if (line.rfind("#line ", 0) == 0) number = std::strtol(&line[6], nullptr, 10);
  }
  return number;
}

// The user's line that a message names, or 0, and where its text begins. Compilers write
// `file:3:14: error: text`, `error: file:3:14: text` or `file(3): error: text`.
std::pair<long, std::size_t> locate(const std::string& message, const std::string& code) {
  // NVIDIA's OpenCL compiler ignores #line, and has this name for the source.
  constexpr std::string_view kUnlabelled = "<kernel>";
  for (const std::string_view file : {std::string_view(kSourceLabel), kUnlabelled}) {
    const std::size_t at = message.find(file);
    const std::size_t end = message.find(": ", at);
    if (end == std::string::npos) continue;
    const long number = std::strtol(&message[at + file.size() + 1], nullptr, 10);
    return {file == kUnlabelled ? users_line(code, number) : number, end + 2};
  }
  return {0, 0};
}

}  // namespace

std::string with_line(const SourceError& error, const std::string& source) {
  std::string message = text("line ", error.line(), ": ", error.what());
  return message.insert(std::min(message.find('\n'), message.size()), quote(source, error.line()));
}

std::string in_users_terms(const std::string& log, const std::string& source,
                           const std::string& code) {
  std::istringstream lines(log);
  std::string message;
  std::getline(lines, message);
  std::string others;
  std::size_t count = 0;
  for (std::string line; count < kMostErrors && std::getline(lines, line);) {
    const auto [number, start] = locate(line, code);
    if (number == 0 || line.find("error: ") == std::string::npos) {
      const bool fits = !line.empty() && others.size() < kMostErrors * kLongestQuote;
      if (fits) others += "\n" + shortened(line);
      continue;
    }
    std::string words = line.substr(start);
    for (const char* part : {"error: ", kUserPrefix, kPrefix, "_cl_"}) remove_all(words, part);
    message += text("\nline ", number, ": ", shortened(words), quote(source, number));
    ++count;
  }
  return count > 0 ? message : message + others;
}

}  // namespace gpufuse::kernels
