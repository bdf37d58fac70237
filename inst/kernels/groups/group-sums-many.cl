// Sums of each column by any number of groups. Each sum is a 128-bit fixed-point number, scaled by
// its largest term, which keeps 94 bits of that. Integer additions commute, so atomics give the
// same result in any order. A first pass finds the scales.
//
// The expression is the matrix, which GF_TERM converts to `real`. Groups count from 1. A sum's key
// is its place in the result.
#include "core/slots.cl"

// A scale is 0 for no terms but zeros, the exponent plus GF_BIAS, or one of the last three.
#define GF_BIAS 1100
#define GF_INFINITE 4000
#define GF_NOT_A_NUMBER 4001
#define GF_MISSING 4002
// The largest term's highest bit within the upper half, which leaves room for 2^32 terms.
#define GF_LEADING_BIT 30
#define GF_WORDS 4

// In two's complement. At the scale GF_INFINITE, `low` counts the Inf and `high` the -Inf.
typedef struct {
  u64 low;
  u64 high;
} Fixed;

GF_FN Fixed negated(Fixed x) {
  const Fixed result = {0 - x.low, ~x.high + (x.low == 0)};
  return result;
}

#ifdef GF_PARAMS

GF_FN int scale_of(real x) {
  if (x != x) return gf_is_na(x) ? GF_MISSING : GF_NOT_A_NUMBER;
  return fabs(x) == GF_INF ? GF_INFINITE : x == 0 ? 0 : ilogb(x) + GF_BIAS;
}

GF_FN Fixed fixed_of(real x, int scale) {
  Fixed size = {x == GF_INF, x == -GF_INF};
  if (scale >= GF_INFINITE) return size;
  const real scaled = ldexp(fabs(x), GF_LEADING_BIT + GF_BIAS - scale);
  size.high = (u32)scaled;
  size.low = (u64)((scaled - floor(scaled)) * 0x1p64f);
  return x < 0 ? negated(size) : size;
}

// Most terms change only two words.
#define GF_ADD(words, stride, value)                                                      \
  {                                                                                       \
    u32 carry = 0;                                                                        \
    _Pragma("unroll") for (int w = 0; w < GF_WORDS; ++w) {                                \
      const u32 part = (u32)((w < 2 ? (value).low : (value).high) >> w % 2 * 32) + carry; \
      if (part != 0) carry = atomic_add((words) + w * (stride), part) + part < part;      \
    }                                                                                     \
  }

// A work-group takes `span` elements, counted down the columns. This runs `body` for each, with its
// `key` and its `term`.
#define GF_SHAPE const GF_GLOBAL int *restrict group_of, i64 groups, i64 rows, i64 length, i64 span
#define GF_EACH_TERM(body)                                                         \
  const i64 end = min(length, (i64)(get_group_id(0) + 1) * span);                  \
  i64 at = get_group_id(0) * span + get_local_id(0);                               \
  i64 row = min(at, end - 1) % rows;                                               \
  i64 col = min(at, end - 1) / rows;                                               \
  const int down = (int)(GF_GROUP % rows), across = (int)(GF_GROUP / rows);        \
  for (; at < end; at += GF_GROUP * GF_UNROLL) {                                   \
    real terms[GF_UNROLL];                                                         \
    i64 keys[GF_UNROLL];                                                           \
    _Pragma("unroll") for (int k = 0; k < GF_UNROLL; ++k) {                        \
      const Value0 x = GF_VALUES_AT(row, col).v0;                                  \
      terms[k] = GF_TERM(x);                                                       \
      keys[k] = group_of[row] - 1 + col * groups;                                  \
      const int moves = at + (k + 1) * GF_GROUP < end, wraps = row + down >= rows; \
      row += moves ? down - (wraps ? rows : 0) : 0;                                \
      col += moves ? across + wraps : 0;                                           \
    }                                                                              \
    _Pragma("unroll") for (int k = 0; k < GF_UNROLL; ++k) {                        \
      const i64 key = keys[k];                                                     \
      const real term = terms[k];                                                  \
      if (at + k * GF_GROUP < end) body                                            \
    }                                                                              \
  }

GF_KERNEL void find_scales(GF_PARAMS, GF_SHAPE, GF_GLOBAL int* scales){GF_EACH_TERM({
  if (scales[key] < scale_of(term)) atomic_max(scales + key, scale_of(term));
})}

GF_KERNEL
    void add_terms(GF_PARAMS, GF_SHAPE, const GF_GLOBAL int* restrict scales, GF_GLOBAL u32* sums) {
  GF_SHARED u32 owners[GF_SLOTS];
  GF_SHARED u32 own_sums[GF_WORDS * GF_SLOTS];
  for (int slot = get_local_id(0); slot < GF_SLOTS; slot += GF_GROUP) {
    owners[slot] = 0;
    for (int w = 0; w < GF_WORDS; ++w) own_sums[w * GF_SLOTS + slot] = 0;
  }
  gf_barrier();
  GF_EACH_TERM({
    const Fixed value = fixed_of(term, scales[key]);
    if (owns_slot(owners, key)) {
      GF_ADD(own_sums + slot_of(key), GF_SLOTS, value)
    } else {
      GF_ADD(sums + key * GF_WORDS, 1, value)
    }
  })
  gf_barrier();
  for (int slot = get_local_id(0); slot < GF_SLOTS; slot += GF_GROUP) {
    GF_LOCAL u32* own = own_sums + slot;
    const Fixed total = {(u64)own[GF_SLOTS] << 32 | own[0],
                         (u64)own[3 * GF_SLOTS] << 32 | own[2 * GF_SLOTS]};
    if (owners[slot] != 0) GF_ADD(sums + key_in_slot(owners, slot) * GF_WORDS, 1, total)
  }
}

#else

GF_KERNEL void round_sums(i64 count, const GF_GLOBAL int* restrict scales,
                          const GF_GLOBAL u32* restrict sums, GF_GLOBAL real* restrict out) {
  const i64 key = get_global_id(0);
  if (key >= count) return;
  const GF_GLOBAL u32* words = sums + key * GF_WORDS;
  const Fixed sum = {(u64)words[1] << 32 | words[0], (u64)words[3] << 32 | words[2]};
  const int scale = scales[key];
  if (scale >= GF_INFINITE) {
    const real infinite = (sum.low != 0 ? GF_INF : 0) - (sum.high != 0 ? GF_INF : 0);
    out[key] = scale == GF_MISSING ? GF_NA : scale == GF_NOT_A_NUMBER ? GF_NAN : infinite;
    return;
  }
  const int negative = (i64)sum.high < 0;
  const Fixed size = negative ? negated(sum) : sum;
  const real scaled = fma((real)size.low, (real)0x1p-64f, (real)size.high);
  out[key] = ldexp(negative ? -scaled : scaled, scale - GF_BIAS - GF_LEADING_BIT);
}

#endif
