// Counting the items between a segment's splitters, and planning where each bucket goes. A segment
// has at most GF_GROUP buckets, and bucket b takes the items in (splitter b - 1, splitter b].
#include "sort/buckets.cl"

GF_FN u32 tiles_in(u32 length) { return (length + GF_TILE - 1) / GF_TILE; }

// Buckets aim at half a tile, so that few outgrow one.
GF_FN Span segment_of(u32 start, u32 length, u32 first_tile, u64 low, u64 high) {
  const Span segment = {start,      length,
                        first_tile, min(tiles_in(2 * min(length, 1u << 30)), (u32)GF_GROUP),
                        low,        high};
  return segment;
}

GF_KERNEL void seed(u32 columns, u32 rows, u64 highest, GF_GLOBAL Span* segments) {
  const u32 column = get_global_id(0);
  if (column >= columns) return;
  segments[column] = segment_of(column * rows, rows, column * tiles_in(rows), 0, highest);
}

// The first splitter from `from` on that does not precede the item, or with `past` that follows it.
GF_FN u32 search(GF_LOCAL Item* splitters, u32 from, u32 end, Item item, int past) {
  while (from < end) {
    const u32 probe = (from + end) / 2;
    if (past ? precedes(item, splitters[probe]) : !precedes(splitters[probe], item)) {
      end = probe;
    } else {
      from = probe + 1;
    }
  }
  return from;
}

// Equal keys without tags may go in any bucket that touches their value, so they are dealt out.
GF_FN u32 settle_tie(GF_LOCAL Item* splitters, u32 least, u32 ways, Item item, u32 position) {
  const u32 first = search(splitters, least, ways - 1, item, 0);
  if (GF_TAGGED) return first;
  const u32 last = search(splitters, first, ways - 1, item, 1);
  return first + gf_mul_hi32(position * 0x9e3779b1, last - first + 1);
}

// Finds each item's bucket in a tree of the splitters' coarse keys, without branches (Sanders and
// Winkel 2004). From raw values it also counts each column's missing values in `absent`.
GF_KERNEL void classify(const GF_GLOBAL Span* tiles, GF_SOURCE, const GF_GLOBAL Item* all_splitters,
                        GF_GLOBAL u32* all_counts, GF_GLOBAL u32* buckets, GF_GLOBAL u32* absent,
                        GF_GLOBAL u32* tally) {
  GF_SHARED Item splitters[GF_GROUP];
  GF_SHARED u32 bounds[GF_GROUP];
  GF_SHARED u32 tree[GF_GROUP];
  GF_SHARED u32 counts[GF_GROUP + 1];
  const u32 item = get_local_id(0);
  const Span tile = tiles[get_group_id(0)];
  const i64 slot = (i64)tile.link * GF_GROUP + item;
  const Item splitter = all_splitters[slot];
  const u32 live = places_below(tile.length);
  Item own[GF_ITEMS];
  read_items(own, live, tile.start, GF_SOURCE_ARGS);

  const int spread = spread_of(tile);
  splitters[item] = splitter;
  bounds[item] = item + 1 < tile.ways ? coarse(splitter.key, tile.low, spread) : ~(u32)0;
  // Node j has the children 2j and 2j + 1. The last item lands on the unused node 0.
  tree[(GF_GROUP + item + 1) >> popcount(item ^ (item + 1)) & -(u32)(item + 1 < GF_GROUP)] =
      bounds[item];
  counts[item] = 0;
  if (item == 0) counts[GF_GROUP] = 0;
  gf_barrier();

  const u32 marks = raw ? note_specials(own, live, tally, GF_CODING_ARGS) : 0;
  if (marks != 0) atomic_add(counts + GF_GROUP, (u32)popcount(marks));
  u32 words[GF_WORDS] = {0};
  u32 ties = 0;
  GF_EACH(k) {
    const u32 key = coarse(own[k].key, tile.low, spread);
    u32 node = 1;
#pragma unroll
    for (int width = 1; width < GF_GROUP; width *= 2) node = 2 * node + (tree[node] < key);
    if (bounds[node - GF_GROUP] == key) ties |= 1u << k;
    words[k / 4] |= (node - GF_GROUP) << (k % 4 * 8);
  }
  if ((ties & live) != 0) {
    GF_EACH(k) {
      if ((ties & live) >> k & 1) {
        const u32 least = GF_BUCKET(words, k);
        const u32 bucket =
            settle_tie(splitters, least, tile.ways, own[k], tile.start + GF_PLACE(k));
        words[k / 4] += (bucket - least) << (k % 4 * 8);
      }
    }
  }
  GF_EACH(k) if (live >> k & 1) atomic_add(counts + GF_BUCKET(words, k), 1u);
#pragma unroll
  for (int w = 0; w < GF_WORDS; ++w) buckets[GF_WORD_AT(w)] = words[w];
  gf_barrier();

  if (counts[item] > 0) atomic_add(all_counts + slot, counts[item]);
  if (item == 0 && counts[GF_GROUP] > 0) atomic_add(absent + tile.link, counts[GF_GROUP]);
}

// Turns a segment's counts into the buckets' starts, and lists the buckets as large or small
// segments. With `wanted` fractions (of 2^32), it drops the buckets that are not near one of those
// quantiles of the column's present values.
GF_KERNEL void plan(const GF_GLOBAL Span* segments, const GF_GLOBAL Item* splitters,
                    GF_GLOBAL u32* counts, u32 rows, int wanted, const GF_GLOBAL u32* fractions,
                    const GF_GLOBAL u32* absent, GF_GLOBAL Span* large, GF_GLOBAL Span* small,
                    GF_GLOBAL u32* tally) {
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

  const u64 low = item > 0 ? splitters[slot - 1].key : segment.low;
  const u64 high = item + 1 < segment.ways ? splitters[slot].key : segment.high;
  if (count > GF_TILE) {
    const u32 first_tile = atomic_add(tally + GF_TILES, tiles_in(count));
    large[atomic_add(tally + GF_LARGE, 1u)] = segment_of(start, count, first_tile, low, high);
  } else {
    small[atomic_add(tally + GF_SMALL, 1u)] = segment_of(start, count, 0, low, high);
  }
}
