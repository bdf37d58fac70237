// The element types of device arrays.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstring>
#include <string>

#include "backend/backend.h"

namespace gpufuse {

// In order of promotion. `index` is a 64-bit integer without NA, which R never sees. A complex
// number is two floats or two doubles; only code that asks for those gets them (bridge/array.h).
enum class Type { logical, integer, index, float32, float64, complex64, complex128 };

struct TypeInfo {
  const char* name;    // as gpu_type() gives it
  const char* c_name;  // in kernels
  const char* na;      // in kernels
  std::size_t size;
};

inline constexpr TypeInfo kTypes[] = {
    {"logical", "int", "GF_NA_INT", 4},
    {"integer", "int", "GF_NA_INT", 4},
    {"index", "i64", "-1", 8},
    {"float", "float", "NAN", 4},
    {"double", "double", "GF_NA", 8},
    {"complex float", "float2", "gf_complex_float(NAN, NAN)", 8},
    {"complex", "double2", "gf_complex(GF_NA, GF_NA)", 16},
};

inline constexpr int kNaInteger = INT_MIN;

template <typename To, typename From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline double na_real() { return same_bits<double>(std::uint64_t{0x7ff80000000007a2}); }

inline const TypeInfo& about(Type type) { return kTypes[static_cast<int>(type)]; }
inline std::size_t size_of(Type type) { return about(type).size; }
inline bool is_floating(Type type) { return type == Type::float32 || type == Type::float64; }
inline bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }

// The type of each part of a complex number. Other types stay as they are.
inline Type part_type(Type type) {
  return type == Type::complex64 ? Type::float32 : type == Type::complex128 ? Type::float64 : type;
}
// The complex type of the same precision.
inline Type complex_type(Type type) {
  return part_type(type) == Type::float32 ? Type::complex64 : Type::complex128;
}
// The type in single precision, if it has a precision.
inline Type as_floats(Type type) {
  return is_complex(type) ? Type::complex64 : is_floating(type) ? Type::float32 : type;
}
// The type that holds the values of both.
inline Type common_type(Type a, Type b) {
  const Type parts = std::max(part_type(a), part_type(b));
  return is_complex(a) || is_complex(b) ? complex_type(parts) : parts;
}

inline Type type_named(const std::string& name) {
  for (const TypeInfo& type : kTypes) {
    if (name == type.name) return static_cast<Type>(&type - kTypes);
  }
  throw Error("type", text("\"", name, "\" is not a type of device array."));
}

inline Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

}  // namespace gpufuse
