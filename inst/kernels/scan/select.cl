// The positions of a condition's TRUE elements. The condition is computed once, into bits: a word
// for each work-item, and with `keep_na` a second plane of words that marks the NA among them.
#include "core/work-group.cl"

#define GF_TILE (GF_GROUP * 32)

#ifdef GF_PARAMS

// The lowest bits of a word's four bytes.
GF_FN u32 packed(u32 bytes) { return (bytes & 0x01010101) * 0x01020408 >> 24; }

GF_KERNEL void mark(GF_PARAMS, i64 length, int keep_na, GF_GLOBAL u32* restrict bits,
                    GF_GLOBAL i64* restrict counts) {
  GF_SHARED u32 marks[GF_TILE / 4];
  GF_SHARED u32 scratch[GF_GROUP];
  const int item = get_local_id(0);
  const i64 first = (i64)get_group_id(0) * GF_TILE;
  const int count = (int)min((i64)GF_TILE, length - first);
  GF_READ_TILE(first, count, 32, {
    const int mark = values.v0 == GF_NA_INT ? 3 * keep_na : values.v0 != 0;
    ((GF_LOCAL unsigned char*)marks)[at] = inside ? mark : 0;
  })
  gf_barrier();

  u32 chosen = 0;
  u32 missing = 0;
  for (int k = 0; k < 8; ++k) {
    chosen |= packed(marks[item * 8 + k]) << (4 * k);
    missing |= packed(marks[item * 8 + k] >> 1) << (4 * k);
  }
  bits[get_global_id(0)] = chosen;
  if (keep_na) bits[get_global_size(0) + get_global_id(0)] = missing;
  const u32 before = group_offset(popcount(chosen), scratch);
  if (item == GF_GROUP - 1) counts[get_group_id(0)] = before + popcount(chosen);
}

#else

#define GF_NO_PLACE 0xffff

// `ends` are the running sums of the tiles' counts.
GF_KERNEL void expand(int keep_na, const GF_GLOBAL u32* restrict bits,
                      const GF_GLOBAL i64* restrict ends, GF_GLOBAL GF_POSITION* restrict out) {
  GF_SHARED unsigned short places[GF_TILE];
  GF_SHARED u32 scratch[GF_GROUP];
  const int item = get_local_id(0);
  const i64 group = get_group_id(0);
  u32 chosen = bits[get_global_id(0)];
  const u32 missing = keep_na ? bits[get_global_size(0) + get_global_id(0)] : 0;
  for (u32 to = group_offset(popcount(chosen), scratch); chosen != 0; chosen &= chosen - 1) {
    const int bit = lowest_bit(chosen);
    places[to++] = (missing >> bit & 1) ? GF_NO_PLACE : item * 32 + bit;
  }
  gf_barrier();

  const i64 start = group > 0 ? ends[group - 1] : 0;
  const int count = (int)(ends[group] - start);
  for (int k = item; k < count; k += GF_GROUP) {
    out[start + k] = places[k] == GF_NO_PLACE ? -1 : group * GF_TILE + places[k];
  }
}

#endif
