// Each individual of each generation has a stream of its own: xoshiro128++ (Blackman and Vigna
// 2021), started from a Philox block. It is a sixth of Philox's cost for each further number.
#ifndef GF_EVOLVE_RANDOM_CL
#define GF_EVOLVE_RANDOM_CL
#include "random/philox.cl"

typedef struct {
  u32 a, b, c, d;
} Random;

GF_FN Random random_for(u64 key, int item, int generation) {
  const GfBlock block = gf_philox(key, item, generation, 0);
  const Random random = {(u32)block.first, (u32)(block.first >> 32), (u32)block.second,
                         (u32)(block.second >> 32) | 1};
  return random;
}

GF_FN u32 rotate_left(u32 x, int bits) { return x << bits | x >> (32 - bits); }

GF_FN u32 draw_bits(Random* r) {
  const u32 result = rotate_left(r->a + r->d, 7) + r->a;
  const u32 shifted = r->b << 9;
  r->c ^= r->a;
  r->d ^= r->b;
  r->b ^= r->c;
  r->a ^= r->d;
  r->c ^= shifted;
  r->d = rotate_left(r->d, 11);
  return result;
}

// Strictly between 0 and 1.
GF_FN real draw_unit(Random* r) {
#if GF_FP64
  return gf_bits_double(0x3ff0000000080000UL | (u64)draw_bits(r) << 20) - 1;
#else
  return ((draw_bits(r) >> 9) + 0.5f) * 0x1p-23f;
#endif
}

GF_FN int draw_below(Random* r, int n) { return (int)gf_mul_hi32(draw_bits(r), (u32)n); }

// Below n, and not `taken` unless n is 1.
GF_FN int draw_other(Random* r, int n, int taken) {
  const int other = taken + 1 + draw_below(r, n - 1);
  return other < n ? other : other - n;
}

#endif
