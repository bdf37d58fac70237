// The generator is MT19937 (Matsumoto and Nishimura 1998). A candidate is the lowest bits of a
// number that is joined from the upper halves of successive words, and it is rejected if it is too
// large.
#include "bridge/turns/resampling.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "memory/host.h"

namespace gpufuse::turns {
namespace {

using Word = std::uint32_t;
constexpr int kWords = 624;
constexpr int kShift = 397;
constexpr int kStatesBetweenInterrupts = 1 << 14;

// Loops over a fixed number of words with no branch, which compilers turn into vector instructions.
class Twister {
 public:
  explicit Twister(const int* words) {
    std::copy_n(words, kWords, state_.begin());
    temper();
  }

  void advance() {
    for (int k = 0; k < kWords; ++k) {
      const Word joined = (state_[k] & 0x80000000U) | (state_[k + 1] & 0x7fffffffU);
      state_[k + kWords] = state_[k + kShift] ^ joined >> 1 ^ (-(joined & 1) & 0x9908b0dfU);
    }
    std::copy_n(state_.begin() + kWords, kWords, state_.begin());
    temper();
  }

  Word upper_half(int k) const { return halves_[k]; }
  void save(int* words) const { std::copy_n(state_.begin(), kWords, words); }

 private:
  void temper() {
    for (int k = 0; k < kWords; ++k) {
      Word y = state_[k];
      y ^= y >> 11;
      y ^= y << 7 & 0x9d2c5680U;
      y ^= y << 15 & 0xefc60000U;
      halves_[k] = (y ^ y >> 18) >> 16;
    }
  }

  // The second half receives the next state.
  std::array<Word, std::size_t{2} * kWords> state_{};
  std::array<Word, kWords> halves_{};
};

template <int kWordsInCandidate>
void resample(int* seed, Word n, Word mask, int* out, Index size) {
  Twister twister(seed + 2);
  int used = seed[1];
  int states = 0;
  const auto next = [&] {
    if (used >= kWords) {
      if (++states % kStatesBetweenInterrupts == 0) host::check_interrupt();
      twister.advance();
      used = 0;
    }
    return twister.upper_half(used++);
  };
  for (Index done = 0; done < size;) {
    Word candidate = next();
    if (kWordsInCandidate == 2) candidate = candidate << 16 | next();
    candidate &= mask;
    out[done] = static_cast<int>(candidate + 1);
    done += candidate < n ? 1 : 0;
  }
  seed[1] = used;
  twister.save(seed + 2);
}

}  // namespace

void resample_as_r_does(int* seed, int n, int* out, Index size) {
  int bits = 0;
  while ((Index{1} << bits) < n) ++bits;
  (bits < 16 ? resample<1> : resample<2>)(seed, n, (Word{1} << bits) - 1, out, size);
}

}  // namespace gpufuse::turns
