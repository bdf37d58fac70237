// The exceptions of the C++ core. The bridge turns them into R conditions.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gpufuse {

// Becomes an R error of class gpufuse_error_<kind>. The message's first line states the fault;
// each further line is shown as a hint.
class Error : public std::runtime_error {
 public:
  Error(const char* kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  const char* kind() const { return kind_; }

 private:
  const char* kind_;
};

class OutOfMemory : public Error {
 public:
  explicit OutOfMemory(const std::string& message) : Error("memory", message) {}
};

// The device cannot do this work, so R takes the host route. The message completes "because ...".
class Declined : public Error {
 public:
  explicit Declined(const std::string& reason) : Error("declined", reason) {}
};

template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

inline std::string format_bytes(double bytes) {
  int step = 0;
  for (; bytes >= 1000 && step < 5; ++step) bytes /= 1000;
  std::ostringstream out;
  out.precision(4);
  static const char* const kUnits[] = {"B", "kB", "MB", "GB", "TB", "PB"};
  out << bytes << ' ' << kUnits[step];
  return out.str();
}

}  // namespace gpufuse
