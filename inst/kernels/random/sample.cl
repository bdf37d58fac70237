// Uniform sampling of 0 to n - 1, with and without replacement.

#include "random/philox.cl"

// floor(n u) for a 128-bit fraction u, which leaves no bias that could be seen.
GF_FN u64 gf_random_below(u64 key, i64 index, u64 n) {
  GfBlock block = gf_philox(key, index, 0, 0);
  u64 low = block.first * n;
  return gf_mul_hi64(block.first, n) + (low + gf_mul_hi64(block.second, n) < low);
}

// With sides this long, this many rounds leave any pair of positions within 1e-6 of uniform.
#define GF_SHUFFLE_MIN_SIDE 16
#define GF_SHUFFLE_ROUNDS 12

// SplitMix64's output function (Steele, Lea and Flood 2014), as a number below `size`.
GF_FN u32 gf_shuffle_offset(u64 key, u32 position, u32 pass, u32 size) {
  u64 z = key + ((u64)pass << 32 | position) * 0x9E3779B97F4A7C15UL;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
  z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
  return gf_mul_hi32((u32)(z >> 32), size);
}

// Where a random permutation of 0 to n - 1 sends the index: a Feistel network on a square of
// side^2 >= n cells, repeated until it lands below n (Black and Rogaway 2002, Ciphers with
// arbitrary finite domains). It needs no memory and no sort, whatever n is.
GF_CALLED_FN u64 gf_shuffled(u64 key, u64 index, u64 n, u32 side) {
  u32 row = (u32)(index / side), column = (u32)(index - (u64)row * side);
  // The walk follows a cycle, so it meets each cell outside the range at most once.
  for (u64 outside = n; outside <= (u64)side * side; outside++) {
    for (u32 pass = 0; pass < GF_SHUFFLE_ROUNDS; pass++) {
      u32 moved = row + gf_shuffle_offset(key, column, pass, side);
      row = column;
      column = moved >= side ? moved - side : moved;
    }
    if ((u64)row * side + column < n) break;
  }
  return (u64)row * side + column;
}

// The side of the square for a population of n.
GF_FN u32 gf_shuffle_side(u64 n) {
  u32 side = max((u32)GF_SHUFFLE_MIN_SIDE, (u32)sqrt((real)n));
  while ((u64)side * side < n) side++;
  return side;
}

// What follows serves compiled functions, in whose streams an index has only half of a block.

// The chances of two numbers differ by at most one part in 2^33.
GF_FN int gf_resampled(u64 key, i64 index, int n) {
  return (int)gf_mul_hi64(gf_random_bits(key, index), (u64)n);
}

// Fisher and Yates's shuffle is faster than the network up to this population.
#define GF_LONGEST_SWAPPED 64

// Step k of that shuffle swaps element k with this one.
GF_FN int gf_swap_target(u64 key, int k, int n) {
  return k + (int)gf_shuffle_offset(key, k, 0, n - k);
}

// Element `index` of a random permutation of 0 to n - 1.
GF_FN u64 gf_permuted(u64 key, u64 index, u64 n, u32 side) {
  if (n > GF_LONGEST_SWAPPED) return gf_shuffled(key, index, n, side);
  int position = (int)index;
  for (int k = (int)index; k >= 0; k--) {
    const int other = gf_swap_target(key, k, (int)n);
    position = position == k ? other : position == other ? k : position;
  }
  return position;
}
