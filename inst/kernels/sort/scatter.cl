// Moving items to their buckets, in no promised order. `cursors` are the buckets' next free places.
#include "sort/buckets.cl"

// Groups a tile by bucket in local memory first, so that neighbouring items write together.
GF_KERNEL_FOR(4)
void scatter(const GF_GLOBAL Span* tiles, GF_SOURCE, const GF_GLOBAL u32* buckets,
             GF_GLOBAL u32* cursors, GF_GLOBAL u64* out, GF_GLOBAL u32* out_tags) {
  GF_SHARED Tile staged;
  GF_SHARED unsigned char owners[GF_TILE];
  GF_SHARED u32 places[GF_GROUP];
  GF_SHARED u32 shifts[GF_GROUP];
  const int item = get_local_id(0);
  const Span tile = tiles[get_group_id(0)];
  GF_GLOBAL u32* cursor = cursors + (i64)tile.link * GF_GROUP + item;
  u32 words[GF_WORDS];
  read_buckets(words, buckets);
  const u32 live = places_below(tile.length);
  places[item] = 0;
  gf_barrier();
  Item own[GF_ITEMS];
  read_items(own, live, tile.start, GF_SOURCE_ARGS);

  u32 turns[(GF_ITEMS + 1) / 2] = {0};
  GF_EACH(k) {
    if (live >> k & 1) turns[k / 2] |= atomic_add(places + GF_BUCKET(words, k), 1u) << (k % 2 * 16);
  }
  gf_barrier();
  const u32 count = places[item];
  const u32 target = count > 0 ? atomic_add(cursor, count) : 0;
  const u32 place = group_offset(count, shifts);
  places[item] = place;
  gf_barrier();

  GF_EACH(k) {
    if (live >> k & 1) {
      const u32 at = places[GF_BUCKET(words, k)] + (turns[k / 2] >> (k % 2 * 16) & 0xffff);
      tile_put(&staged, at, own[k]);
      owners[at] = GF_BUCKET(words, k);
    }
  }
  shifts[item] = target - place;
  gf_barrier();

  GF_EACH(k) {
    if (live >> k & 1) {
      const u32 to = shifts[owners[GF_PLACE(k)]] + GF_PLACE(k);
      out[to] = staged.keys[GF_PLACE(k)];
      GF_IF_TAGGED(out_tags[to] = staged.tags[GF_PLACE(k)];)
    }
  }
}
