// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011, Parallel random numbers: as easy as 1, 2, 3).
//
// A random value is a pure function of a key and its index. The counter is the index, then a
// `draw` number for values that need several blocks, then a `stream` for each independent part.

// The host's compiler reads this file too.
#ifndef GF_PHILOX_CL
#define GF_PHILOX_CL

#include "math/numerics.cl"

typedef struct {
  u64 first, second;
} GfBlock;

GF_FN GfBlock gf_philox(u64 key, u64 index, u32 draw, u32 stream) {
  u32 c0 = (u32)index, c1 = (u32)(index >> 32), c2 = draw, c3 = stream;
  u32 k0 = (u32)key, k1 = (u32)(key >> 32);
#pragma unroll
  for (int i = 0; i < 10; i++) {
    const u32 m0 = 0xD2511F53u, m1 = 0xCD9E8D57u;
    u32 high0 = gf_mul_hi32(m0, c0), low0 = m0 * c0;
    c0 = gf_mul_hi32(m1, c2) ^ c1 ^ k0;
    c1 = m1 * c2;
    c2 = high0 ^ c3 ^ k1;
    c3 = low0;
    k0 += 0x9E3779B9u;
    k1 += 0xBB67AE85u;
  }
  GfBlock block = {(u64)c1 << 32 | c0, (u64)c3 << 32 | c2};
  return block;
}

// The 64 bits of one index. Neighbours share a block, which a work-item that has both computes
// once.
GF_FN u64 gf_random_bits(u64 key, i64 index) {
  GfBlock block = gf_philox(key, (u64)index >> 1, 0, 0);
  return index & 1 ? block.second : block.first;
}

// A uniform value strictly inside (0, 1): a multiple of 2^-53, or 2^-107 in place of 0. In single
// precision it is the same value to rounding.
GF_FN real gf_unit(u64 bits) {
  u64 steps = bits >> 11;
#if GF_FP64
  return fma((real)steps, 0x1p-53, 0x1p-107);
#else
  return fmin(fmax((real)steps, 0.5f) * 0x1p-53f, 0x1.fffffep-1f);
#endif
}

// R's rule for a generator: invalid parameters give NaN and a warning.
GF_FN real gf_drawn(real value, int* flags) {
  if (value != value) *flags |= GF_WARN_NA;
  return value;
}

#endif
