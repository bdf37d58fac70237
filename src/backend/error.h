// The exceptions of the C++ core. The bridge turns them into R conditions.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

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

template <typename T>
inline constexpr bool kIsWordOrInteger =
    std::is_convertible_v<T, std::string_view> || std::is_integral_v<T>;

// Hints for the error of any call that finds a kernel to have faulted.
inline constexpr const char* kAfterFault =
    "\nA kernel has faulted, most often by an index out of bounds. The device is unusable until R "
    "restarts, and the arrays on it are lost."
    "\nHost data are unharmed. `gpu_use(\"none\")` carries on without the device.";

// Adds words and integers to `out`.
template <typename... Parts>
void append(std::string& out, const Parts&... parts) {
  const auto add = [&out](const auto& part) {
    using Part = std::decay_t<decltype(part)>;
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      out += std::to_string(part);
    } else {
      out += part;
    }
  };
  (add(parts), ...);
}

// The parts as a stream would print them. Every launch builds text, and a stream is slow to make.
template <typename... Parts>
std::string text(const Parts&... parts) {
  if constexpr ((kIsWordOrInteger<Parts> && ...)) {
    std::string out;
    append(out, parts...);
    return out;
  } else {
    std::ostringstream out;
    (out << ... << parts);
    return out.str();
  }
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
