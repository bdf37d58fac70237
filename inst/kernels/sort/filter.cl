// What scatter.cl does, for selection: most buckets are dropped, and their items are never read.
#include "sort/buckets.cl"

GF_KERNEL void scatter(const GF_GLOBAL Span* tiles, GF_SOURCE, const GF_GLOBAL u32* buckets,
                       GF_GLOBAL u32* cursors, GF_GLOBAL u64* out, GF_GLOBAL u32* out_tags) {
  GF_SHARED unsigned char kept[GF_GROUP];
  GF_SHARED u32 places[GF_GROUP];
  const int item = get_local_id(0);
  const Span tile = tiles[get_group_id(0)];
  GF_GLOBAL u32* cursor = cursors + (i64)tile.link * GF_GROUP + item;
  u32 words[GF_WORDS];
  read_buckets(words, buckets);
  kept[item] = *cursor != GF_DROPPED;
  places[item] = 0;
  gf_barrier();

  u32 live = 0;
  GF_EACH(k) live |= (u32)kept[GF_BUCKET(words, k)] << k;
  live &= places_below(tile.length);
  for (u32 rest = live; rest != 0; rest &= rest - 1) {
    atomic_add(places + bucket_of(words, lowest_bit(rest)), 1u);
  }
  gf_barrier();
  if (places[item] > 0) places[item] = atomic_add(cursor, places[item]);
  gf_barrier();
  for (u32 rest = live; rest != 0; rest &= rest - 1) {
    const int k = lowest_bit(rest);
    const Item me = read_item(tile.start + GF_PLACE(k), GF_SOURCE_ARGS);
    out[atomic_add(places + bucket_of(words, k), 1u)] = me.key;
  }
}
