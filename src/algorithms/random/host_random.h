// The generators of inst/kernels/random on the host, so that a seed gives the same values to a
// short vector, or on a machine with no device.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "memory/type.h"

namespace gpufuse {

// From two of R's uniform values, which have 32 bits each.
inline std::uint64_t key_of(const std::vector<double>& uniforms) {
  const auto bits = [&](int i) {
    return static_cast<std::uint64_t>(std::ldexp(uniforms.at(i), 32));
  };
  return bits(0) << 32 | bits(1);
}

// The parts of what new_stream() makes in R.
inline std::uint64_t stream_key_of(const std::vector<double>& stream) {
  return key_of(stream) + static_cast<std::uint64_t>(stream.at(2));
}
inline Index first_call_of(const std::vector<double>& stream) {
  return static_cast<Index>(stream.at(3));
}

// Fills out[0] to out[length - 1] as the row `name` of the operation table would, recycling the one
// or two parameters, none of them empty. out[0] has the index `first`. Returns whether any is NaN.
bool generate_on_host(const std::string& name, std::uint64_t key,
                      const std::vector<std::vector<double>>& parameters, bool as_float,
                      double* out, Index length, std::uint64_t first = 0);
// Whether R gives that row's values as integers where they fit. With `mu`, rnbinom() does not.
bool draws_counts(const std::string& name);

// The side of the square on which a sample without replacement from `population` is shuffled.
Index shuffle_side(Index population);
// Numbers from 1 to `population`.
void sample_on_host(std::uint64_t key, Index population, bool replace, double* out, Index length);
// The same as a compiled function draws them, from the index `first` on.
void sample_in_stream(std::uint64_t key, std::uint64_t first, Index population, bool replace,
                      double* out, Index length);
// There, a population up to this is shuffled by swaps.
inline constexpr Index kLongestSwapped = 64;

// The Philox4x32-10 block of a counter and key, for comparison with the published answers.
std::array<std::uint32_t, 4> philox_on_host(const std::array<std::uint32_t, 6>& counter_and_key);

}  // namespace gpufuse
