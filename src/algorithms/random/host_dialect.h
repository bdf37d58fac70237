// Lets the host's compiler read scalar device code, by way of the prelude's OpenCL branch.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN: the names are OpenCL's.
#define GF_FP64 1
#define __constant const
#ifdef _WIN32
#define long long long  // which there has 32 bits
#endif

namespace gpufuse::dialect {

using ulong = unsigned long;
using uint = std::uint32_t;
static_assert(sizeof(ulong) == sizeof(double), "OpenCL's long has 64 bits");

using std::max;
using std::min;

template <typename To, typename From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline ulong as_ulong(double x) { return same_bits<ulong>(x); }
inline double as_double(ulong x) { return same_bits<double>(x); }
inline uint mul_hi(uint a, uint b) { return static_cast<uint>(ulong{a} * b >> 32); }
inline ulong mul_hi(ulong a, ulong b) {
  return static_cast<ulong>(static_cast<__uint128_t>(a) * b >> 64);
}
inline double rsqrt(double x) { return 1 / std::sqrt(x); }
inline float nextafter(float from, float to) { return std::nextafter(from, to); }
inline double sinpi(double x) { return std::sin(M_PI * std::remainder(x, 2)); }
inline double cospi(double x) { return std::cos(M_PI * std::remainder(x, 2)); }

#include "core/prelude.cl"
#undef long

}  // namespace gpufuse::dialect
// NOLINTEND
