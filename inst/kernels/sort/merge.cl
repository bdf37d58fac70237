// Sorting a tile by comparisons, and the two kernels that need it.
#include "sort/items.cl"

GF_FN Item item_before(GF_LOCAL Tile* tile, int at, int end) {
  return at < end ? tile_get(tile, at) : GF_LAST;
}

// Odd-even transposition, whose fixed places keep the items in registers.
GF_FN void sort_own(Item* own) {
  GF_EACH(round) {
    GF_EACH(k) {
      if (k % 2 == round % 2 && k + 1 < GF_ITEMS) {
        const Item a = own[k];
        const Item b = own[k + 1];
        const int swap = precedes(b, a);
        own[k] = swap ? b : a;
        own[k + 1] = swap ? a : b;
      }
    }
  }
}

// The items from place `from` on in the merge of [start, middle) and [middle, end), found by the
// merge path of Odeh et al. (2012).
GF_FN void merge_own(Item* own, GF_LOCAL Tile* tile, int from, int start, int middle, int end) {
  int a = max(start, from - (end - middle));
  for (int most = min(from, middle); a < most;) {
    const int probe = (a + most) / 2;
    if (precedes(tile_get(tile, middle + from - probe - 1), tile_get(tile, probe))) {
      most = probe;
    } else {
      a = probe + 1;
    }
  }
  int b = middle + from - a;
  Item x = item_before(tile, a, middle);
  Item y = item_before(tile, b, end);
  GF_EACH(k) {
    const int second = precedes(y, x);
    own[k] = second ? y : x;
    a += !second;
    b += second;
    const Item next = item_before(tile, second ? b : a, second ? end : middle);
    x = second ? x : next;
    y = second ? next : y;
  }
}

// Sorts each run of `rows` among the first `count` items. GF_ITEMS is odd, so neighbouring
// work-items use different banks.
GF_FN void sort_tile(GF_LOCAL Tile* tile, int rows, int count) {
  const int lanes = (rows + GF_ITEMS - 1) / GF_ITEMS;
  const int lane = get_local_id(0) % lanes;
  const int first = get_local_id(0) / lanes * rows;
  const int from = first + lane * GF_ITEMS;
  const int end = min(first + rows, count);
  Item own[GF_ITEMS];
  for (int width = 1; width < 2 * lanes; width *= 2) {
    gf_barrier();
    if (from < end && width == 1) {
      GF_EACH(k) own[k] = item_before(tile, from + k, end);
      sort_own(own);
    } else if (from < end) {
      const int start = first + (lane & -width) * GF_ITEMS;
      merge_own(own, tile, from, start, min(start + width / 2 * GF_ITEMS, end),
                min(start + width * GF_ITEMS, end));
    }
    gf_barrier();
    GF_EACH(k) if (from + k < end) tile_put(tile, from + k, own[k]);
  }
  gf_barrier();
}

#if GF_SAMPLES

// Items sampled for each bucket, if they fit in a tile.
#define GF_OVERSAMPLING 32

// Chooses a segment's splitters from one item in each of equal strata, and lists its tiles.
GF_KERNEL void sample(const GF_GLOBAL Span* segments, GF_SOURCE, GF_GLOBAL Item* splitters,
                      GF_GLOBAL u32* counts, GF_GLOBAL Span* tiles) {
  GF_SHARED Tile tile;
  const u32 item = get_local_id(0);
  const Span segment = segments[get_group_id(0)];
  const int count = min((int)segment.ways * GF_OVERSAMPLING, GF_TILE);
  const u32 stratum = segment.length / count;
  const u32 longer = segment.length % count;
  u32 chosen[GF_ITEMS];
  GF_EACH(k) {
    const u32 at = GF_PLACE(k);
    u32 noise = (at + segment.length) * 0x9e3779b1;
    noise = (noise ^ noise >> 15) * 0x85ebca6b;
    chosen[k] = segment.start + at * stratum + at * longer / count + gf_mul_hi32(noise, stratum);
  }
  const u32 live = places_below(count);
  Item own[GF_ITEMS];
#define GF_CHOSEN(k) chosen[k]
  GF_READ(own, live, GF_CHOSEN)
  GF_EACH(k) tile_put(&tile, GF_PLACE(k), own[k]);
  sort_tile(&tile, count, count);

  splitters[get_global_id(0)] =
      item + 1 < segment.ways ? tile_get(&tile, (item + 1) * count / segment.ways - 1) : GF_LAST;
  counts[get_global_id(0)] = 0;
  for (u32 k = item; k * GF_TILE < segment.length; k += GF_GROUP) {
    Span part = segment;
    part.start += k * GF_TILE;
    part.length = min(segment.length - k * GF_TILE, (u32)GF_TILE);
    part.link = get_group_id(0);
    tiles[segment.link + k] = part;
  }
}

#else

// Sorts a listed segment. From raw values it sorts `span` of them instead, as columns of `rows`,
// and counts the missing values of each column in `absent`.
GF_KERNEL_FOR(GF_TAGGED ? 4 : 5)
void merge_sort(const GF_GLOBAL Span* segments, u32 length, u32 rows, u32 span, GF_SOURCE,
                GF_RESULT, GF_GLOBAL u32* absent, GF_GLOBAL u32* counters) {
  GF_SHARED Tile tile;
  Span segment = {
      (u32)get_group_id(0) * span, min(span, length - (u32)get_group_id(0) * span), 0, 0, 0, 0, 1};
  if (!raw) segment = segments[get_group_id(0)];
  const u32 start = segment.start;
  const int count = is_constant(segment) ? 0 : segment.length;
  for (u32 at = count + get_local_id(0); at < segment.length; at += GF_GROUP) {
    write_result(start + at, item_of(segment.low, 0), GF_RESULT_ARGS, GF_CODING_ARGS);
  }
  GF_LEAVE_IF(count == 0);
  const u32 live = places_below(count);
  Item own[GF_ITEMS];
  read_items(own, live, start, GF_SOURCE_ARGS);
  GF_EACH(k) tile_put(&tile, GF_PLACE(k), own[k]);
  sort_tile(&tile, raw ? rows : max(count, 1), count);
  u32 specials = 0;
  for (int at = get_local_id(0); at < count; at += GF_GROUP) {
    const Item item = tile_get(&tile, at);
    write_result(start + at, item, GF_RESULT_ARGS, GF_CODING_ARGS);
    specials += special(item, GF_CODING_ARGS);
    if (raw && item.key == missing) atomic_add(absent + (start + at) / rows, 1u);
  }
  if (raw) note_specials(specials, counters);
}

#endif
