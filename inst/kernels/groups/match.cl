// A hash table of the first (or last) position of each distinct record, with linear probing.
//
// Record i of an array with `count` of them is the `width` elements i, i + count and so on: a row
// of a matrix, or with width 1 an element. Values are equal as R's match() has it: -0 equals 0, and
// NA equals NA and NaN equals NaN but not each other.
//
// With GF_DIRECT the records are integers from `least` on, each with a slot of its own. The last
// two slots are for all values outside the range, and for NA.

#define GF_EMPTY 0xffffffff
#define GF_TABLE_PARAMS \
  const GF_GLOBAL GF_VALUE *restrict table, u32 count, u32 width, u32 mask, int least
#define GF_TABLE_ARGS table, count, width, mask, least

GF_FN u64 bits_of(GF_VALUE x) {
#if !GF_FLOATING
  return (u64)x;
#else
  if (x != x) return sizeof(x) == 8 && gf_is_na(x) ? ~(u64)0 : ~(u64)1;
#if GF_FP64
  if (sizeof(x) == 8) return x == 0 ? 0 : gf_double_bits((double)x);
#endif
  return x == 0 ? 0 : gf_float_bits((float)x);
#endif
}

// The mixing step of SplitMix64 (Steele, Lea and Flood 2014).
GF_FN u64 mixed(u64 x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
  x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
  return x ^ x >> 31;
}

GF_FN u32 home_of(const GF_GLOBAL GF_VALUE* record, i64 stride, GF_TABLE_PARAMS) {
  if (GF_DIRECT) return *record == GF_NA_INT ? mask : min((u32)*record - (u32)least, mask - 1);
  u64 hash = 0;
  for (u32 k = 0; k < width; ++k) hash = mixed(hash + bits_of(record[k * stride]) + 1);
  return (u32)hash & mask;
}

GF_FN int equals(const GF_GLOBAL GF_VALUE* record, i64 stride, u32 other, GF_TABLE_PARAMS) {
  for (u32 k = 0; k < width && !GF_DIRECT; ++k) {
    if (bits_of(record[k * stride]) != bits_of(table[other + (i64)k * count])) return 0;
  }
  return 1;
}

// A slot never changes its record's value once it is taken, so a stale read does no harm, and no
// work-item waits for another. Positions are stored as `position ^ flip`, of which the least wins.
// With `marks`, each record that loses is set in `repeated`.
GF_KERNEL void insert(GF_TABLE_PARAMS, GF_GLOBAL u32* slots, u32 flip, int marks,
                      GF_GLOBAL int* repeated) {
  if (get_global_id(0) >= count) return;
  // Likely winners go first, which spares the others an atomic.
  const u32 at = flip == 0 ? get_global_id(0) : count - 1 - get_global_id(0);
  const u32 mine = at ^ flip;
  for (u32 slot = home_of(table + at, count, GF_TABLE_ARGS);; slot = (slot + 1) & mask) {
    u32 seen = slots[slot];
    if (seen == GF_EMPTY) seen = atomic_cmpxchg(slots + slot, (u32)GF_EMPTY, mine);
    if (seen == GF_EMPTY) return;
    if (equals(table + at, count, seen ^ flip, GF_TABLE_ARGS)) {
      if (mine < seen) seen = atomic_min(slots + slot, mine);
      if (marks) repeated[max(mine, seen) ^ flip] = 1;
      return;
    }
  }
}

// The position of each of x's records in the table, or -1.
GF_KERNEL void find(GF_TABLE_PARAMS, const GF_GLOBAL u32* restrict slots,
                    const GF_GLOBAL GF_VALUE* restrict x, i64 length, GF_GLOBAL int* restrict out) {
  const i64 at = get_global_id(0);
  if (at >= length) return;
  u32 slot = home_of(x + at, length, GF_TABLE_ARGS);
  u32 seen = slots[slot];
  while (seen != GF_EMPTY && !equals(x + at, length, seen, GF_TABLE_ARGS)) {
    slot = (slot + 1) & mask;
    seen = slots[slot];
  }
  out[at] = seen == GF_EMPTY ? -1 : (int)seen;
}
