// Sorting a small segment. Between two close splitters keys are nearly uniform, so one counting
// pass leaves about one item in a bin, and each then finds its place among the few beside it.
#include "sort/items.cl"

// Odd, so that neighbouring work-items use different banks.
#define GF_BINS_EACH (GF_ITEMS / 2 + 2 | 1)
#define GF_BINS (GF_BINS_EACH * GF_GROUP)
// From this many in a bin, a merge sort is faster.
#define GF_CROWD 40

// Lists the segment in `crowded` instead, and leaves it as it is, if a bin has too many.
GF_KERNEL void bin_sort(const GF_GLOBAL Span* segments, const GF_GLOBAL u64* keys,
                        const GF_GLOBAL u32* tags, GF_CODING, GF_RESULT, GF_GLOBAL Span* crowded,
                        GF_GLOBAL u32* tally) {
  GF_SHARED Tile tile;
  GF_SHARED u32 bins[GF_BINS + 1];
  GF_SHARED u32 scratch[GF_GROUP];
  GF_SHARED int gives_up;
  const int item = get_local_id(0);
  const Span segment = segments[get_group_id(0)];
  const u32 live = places_below(segment.length);
  Item own[GF_ITEMS];
  read_items(own, live, segment.start, keys, tags, 0, GF_CODING_ARGS);

  const int spread = spread_of(segment);
  const u32 top = coarse(segment.high, segment.low, spread);
  const u32 scale = ((u32)GF_BINS << 16) / ((top >> 16 | 0x8000) + 1);
#define GF_BIN(key) gf_mul_hi32(coarse(key, segment.low, spread), scale)
  // Each bin then holds one value.
  const int settled = !GF_TAGGED && segment.high - segment.low < GF_BINS / 2;
  GF_LOCAL u32* mine = bins + item * GF_BINS_EACH;
  for (int k = 0; k < GF_BINS_EACH; ++k) mine[k] = 0;
  if (item == 0) {
    bins[GF_BINS] = segment.length;
    gives_up = 0;
  }
  gf_barrier();

  u32 turns[(GF_ITEMS + 1) / 2] = {0};
  GF_EACH(k) {
    if (live >> k & 1) turns[k / 2] |= atomic_add(bins + GF_BIN(own[k].key), 1u) << (k % 2 * 16);
  }
  gf_barrier();
  u32 sum = 0;
  u32 most = 0;
  for (int k = 0; k < GF_BINS_EACH; ++k) {
    sum += mine[k];
    most = max(most, mine[k]);
  }
  if (most >= GF_CROWD && !settled) gives_up = 1;
  sum = group_offset(sum, scratch);
  for (int k = 0; k < GF_BINS_EACH; ++k) {
    const u32 count = mine[k];
    mine[k] = sum;
    sum += count;
  }
  gf_barrier();
  GF_EACH(k) {
    if (live >> k & 1) {
      tile_put(&tile, bins[GF_BIN(own[k].key)] + (turns[k / 2] >> (k % 2 * 16) & 0xffff), own[k]);
    }
  }
  gf_barrier();

  if (gives_up && item == 0) crowded[atomic_add(tally + GF_CROWDED, 1u)] = segment;
  const int count = gives_up ? 0 : segment.length;
  for (int at = item; at < count; at += GF_GROUP) {
    const Item me = tile_get(&tile, at);
    const u32 bin = GF_BIN(me.key);
    int place = settled ? at : bins[bin];
    const int end = settled ? at : bins[bin + 1];
#pragma unroll 1
    for (int other = place; other < end; ++other) {
      const Item rival = tile_get(&tile, other);
      place += GF_TAGGED ? precedes(rival, me)
                         : rival.key < me.key || (rival.key == me.key && other < at);
    }
    write_result(segment.start + place, me, GF_RESULT_ARGS, GF_CODING_ARGS);
  }
}
