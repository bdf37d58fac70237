// Running medians from a wavelet matrix (Claude, Navarro and Ordonez, 2015), which finds an order
// statistic of any range in one step for each bit of the ranks.
//
// The series is cut into overlapping segments of 2^bits values, so that each window lies within
// one. A level holds one bit of each value's rank within its segment, the highest bit first. The
// next level has the values with a 0 before those with a 1, each in their order.
#include "core/work-group.cl"

// Segments start `advance` apart. The last value pads the last one.
GF_KERNEL void cut_segments(const GF_GLOBAL double* restrict x, i64 n, int bits, i64 advance,
                            i64 length, GF_GLOBAL double* restrict segments) {
  const i64 at = get_global_id(0);
  const i64 segment = at >> bits;
  if (at < length) segments[at] = x[min(segment * advance + at - (segment << bits), n - 1)];
}

GF_KERNEL void invert_order(const GF_GLOBAL i64* restrict order, int bits, i64 length,
                            GF_GLOBAL int* restrict ranks) {
  const i64 at = get_global_id(0);
  if (at < length) ranks[order[at]] = (int)(at - (at >> bits << bits));
}

// A word marks the ones among 32 values. An empty word follows the last.
GF_KERNEL void mark_ones(const GF_GLOBAL int4* restrict ranks, int bit, i64 words,
                         GF_GLOBAL u32* restrict marks, GF_GLOBAL int* restrict counts) {
  const i64 word = get_global_id(0);
  if (word > words) return;
  u32 ones = 0;
  for (int k = 0; word < words && k < 8; ++k) {
    const int4 four = ranks[8 * word + k];
    const u32 nibble = (four.x >> bit & 1) | (four.y >> bit & 1) << 1 | (four.z >> bit & 1) << 2 |
                       (four.w >> bit & 1) << 3;
    ones |= nibble << 4 * k;
  }
  marks[word] = ones;
  counts[word] = popcount(ones);
}

// An entry has a word in its low half, and the number of ones before that in its high half.
GF_FN u32 ones_before(u64 entry, u32 at) {
  return (u32)(entry >> 32) + popcount((u32)entry & ((1u << at % 32) - 1));
}

// `totals` is the running sum of the counts. Exactly half of all the values have a 1.
GF_KERNEL void split_level(const GF_GLOBAL int* restrict ranks, int bit, i64 words,
                           const GF_GLOBAL u32* restrict marks,
                           const GF_GLOBAL int* restrict totals, GF_GLOBAL u64* restrict levels,
                           GF_GLOBAL int* restrict next) {
  const u32 at = get_global_id(0);
  if (at > 32 * words) return;
  const u32 word = marks[at / 32];
  const u64 entry = (u64)(totals[at / 32] - popcount(word)) << 32 | word;
  if (at % 32 == 0) levels[bit * (words + 1) + at / 32] = entry;
  if (at == 32 * words) return;
  const u32 ones = ones_before(entry, at);
  next[word >> at % 32 & 1 ? 16 * words + ones : at - ones] = ranks[at];
}

// Where no whole window fits, the result is the value itself, or else the nearest median.
GF_KERNEL void find_medians(const GF_GLOBAL double* restrict x, i64 n, u32 width, int keeps_ends,
                            int bits, i64 advance, i64 words, const GF_GLOBAL u64* restrict levels,
                            const GF_GLOBAL i64* restrict order,
                            const GF_GLOBAL double* restrict segments,
                            GF_GLOBAL double* restrict out) {
  const i64 at = get_global_id(0);
  if (at >= n) return;
  const u32 start = min(max(at - width / 2, (i64)0), n - width);
  const u32 segment = start / (u32)advance;
  u32 low = (segment << bits) + start % (u32)advance, high = low + width;
  u32 wanted = width / 2, rank = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const GF_GLOBAL u64* level = levels + bit * (words + 1);
    const u32 low_ones = ones_before(level[low / 32], low);
    const u32 high_ones = ones_before(level[high / 32], high);
    const u32 zeros = high - low - (high_ones - low_ones);
    const int one = wanted >= zeros;
    wanted -= one ? zeros : 0;
    rank = 2 * rank + one;
    low = one ? (u32)(16 * words) + low_ones : low - low_ones;
    high = one ? (u32)(16 * words) + high_ones : high - high_ones;
  }
  out[at] =
      keeps_ends && start + width / 2 != at ? x[at] : segments[order[(segment << bits) + rank]];
}
