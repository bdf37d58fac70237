// Listing the segments of each level.
#include "sort/buckets.cl"

GF_FN u32 tiles_in(u32 length) { return (length + GF_TILE - 1) / GF_TILE; }

// Buckets aim at 5/8 of a tile, so that few outgrow one.
GF_FN Span segment_of(u32 start, u32 length, u64 low, u64 high) {
  const u32 ways = min(tiles_in(length + length / 5 * 3), (u32)GF_GROUP);
  const Span segment = {start, length, 0, (unsigned short)ways, 0, low, high};
  return segment;
}

GF_KERNEL void seed(u32 columns, u32 rows, u64 highest, GF_GLOBAL Span* segments) {
  const u32 column = get_global_id(0);
  Span segment = segment_of(column * rows, rows, 0, highest);
  segment.link = column * tiles_in(rows);
  if (column < columns) segments[column] = segment;
}

// Turns a segment's counts into the buckets' starts, and lists the buckets as large or small
// segments. With `wanted` fractions (of 2^32), it drops the buckets that are not near one of those
// quantiles of the column's present values.
GF_KERNEL void plan(const GF_GLOBAL Span* segments, const GF_GLOBAL Item* splitters,
                    GF_GLOBAL u32* counts, u32 rows, int wanted, const GF_GLOBAL u32* fractions,
                    const GF_GLOBAL u32* absent, GF_GLOBAL Span* large, GF_GLOBAL Span* small,
                    GF_GLOBAL u32* counters) {
  GF_SHARED u32 scratch[GF_GROUP];
  const u32 item = get_local_id(0);
  const i64 slot = get_global_id(0);
  const Span segment = segments[get_group_id(0)];
  const u32 count = counts[slot];
  const u32 start = segment.start + group_offset(count, scratch);

  const u32 column = segment.start / rows;
  int kept = wanted == 0;
  for (int k = 0; k < wanted; ++k) {
    const u32 near = column * rows + gf_mul_hi32(rows - absent[column], fractions[k]);
    kept |= start <= near + GF_REACH && near < start + count + GF_REACH;
  }
  counts[slot] = kept ? start : GF_DROPPED;
  if (!kept || count == 0) return;

  const int first = item == 0;
  const int last = item + 1 == segment.ways;
  Span bucket =
      segment_of(start, count, first ? segment.low : ordinal(splitters[slot - 1], segment),
                 last ? segment.high : ordinal(splitters[slot], segment));
#if GF_TAGGED
  bucket.by_tag = segment.by_tag || bucket.low == bucket.high;
  if (bucket.by_tag && !segment.by_tag) {
    bucket.low = first ? column * rows : splitters[slot - 1].tag;
    bucket.high = last ? (column + 1) * rows : splitters[slot].tag;
  }
#endif
  if (count > GF_TILE && !is_constant(bucket)) {
    bucket.link = atomic_add(counters + GF_TILES, tiles_in(count));
    large[atomic_add(counters + GF_LARGE, 1u)] = bucket;
  } else {
    small[atomic_add(counters + GF_SMALL, 1u)] = bucket;
  }
}
