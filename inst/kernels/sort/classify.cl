// Counting the items between a segment's splitters. A segment has at most GF_GROUP buckets, and
// bucket b takes the items in (splitter b - 1, splitter b].
#include "sort/buckets.cl"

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

// The item's bucket, where only the splitters in [least, end) share its coarse key. Equal keys
// without tags may go in any bucket that touches their value, so they are dealt out.
GF_FN u32 settle_tie(GF_LOCAL Item* splitters, u32 least, u32 end, Item item, u32 position) {
  if (GF_TAGGED) return search(splitters, least, end, item, 0);
  if (least < end && (splitters[least].key != item.key || splitters[end - 1].key != item.key)) {
    least = search(splitters, least, end, item, 0);
    end = search(splitters, least, end, item, 1);
  }
  return least + gf_mul_hi32(position * 0x9e3779b1, end - least + 1);
}

// A word of padding after every 32 keeps the probes of a binary search in different banks.
#define GF_PADDED(i) ((i) + (i) / 32)

// How many of the GF_GROUP - 1 bounds are below `key`. Sets `ties` if the next one equals it.
GF_FN u32 bounds_below(GF_LOCAL u32* bounds, u32 key, int* ties) {
  // Counted in bytes, a step is a load, a comparison and an addition.
  u32 at = 0;
#define GF_BOUND(i) (*(GF_LOCAL u32*)((GF_LOCAL char*)(bounds + GF_PADDED(i)) + at))
#pragma unroll
  for (int step = GF_GROUP / 2; step > 0; step /= 2) {
    if (GF_BOUND(step - 1) < key) at += 4 * GF_PADDED(step);
  }
  *ties = GF_BOUND(0) == key;
  // Undoes the padding: at * 32 / 33 / 4, rounded up.
  return (at * 15888 + 63550) >> 16;
}

// Finds each item's bucket by its coarse key, and reads it again only where that leaves a doubt.
// From raw values it also counts each column's missing values in `absent`.
GF_KERNEL_FOR(GF_TAGGED ? 4 : 5)
void classify(const GF_GLOBAL Span* tiles, GF_SOURCE, const GF_GLOBAL Item* all_splitters,
              GF_GLOBAL u32* all_counts, GF_GLOBAL u32* buckets, GF_GLOBAL u32* absent,
              GF_GLOBAL u32* counters) {
  GF_SHARED Item splitters[GF_GROUP];
  GF_SHARED u32 bounds[GF_PADDED(GF_GROUP)];
  GF_SHARED u32 run_ends[GF_GROUP];
  GF_SHARED u32 counts[GF_GROUP];
  GF_SHARED u32 absences;
  const u32 item = get_local_id(0);
  const Span tile = tiles[get_group_id(0)];
  const i64 slot = (i64)tile.link * GF_GROUP + item;
  const Item splitter = all_splitters[slot];
  const u32 live = places_below(tile.length);
  u32 coarse_keys[GF_ITEMS];
  if (GF_TAGGED && tile.by_tag) {
    GF_EACH(k) coarse_keys[k] = (live >> k & 1) ? tags[tile.start + GF_PLACE(k)] : 0;
    GF_EACH(k) coarse_keys[k] = coarse(coarse_keys[k], tile);
  } else {
    Item own[GF_ITEMS];
    read_items(own, live, tile.start, GF_SOURCE_ARGS);
    GF_EACH(k) coarse_keys[k] = coarse(own[k].key, tile);
  }

  const u32 used = tile.ways - 1;
  const u32 bound = item < used ? coarse(ordinal(splitter, tile), tile) : ~(u32)0;
  splitters[item] = splitter;
  bounds[GF_PADDED(item)] = bound;
  counts[item] = 0;
  if (item == 0) absences = 0;
  gf_barrier();
  int ties;
  run_ends[item] = bound == ~(u32)0                       ? used
                   : bounds[GF_PADDED(item + 1)] != bound ? item + 1
                                                          : bounds_below(bounds, bound + 1, &ties);
  gf_barrier();

  const u32 maybe_missing = coarse(missing, tile);
  const u32 maybe_zero = coarse(negative_zero(GF_CODING_ARGS), tile);
  u32 words[GF_WORDS] = {0};
  u32 doubts = 0;
  GF_EACH(k) {
    const u32 key = coarse_keys[k];
    words[k / 4] += bounds_below(bounds, key, &ties) << (k % 4 * 8);
    if (ties | (key == maybe_missing) | (!GF_TAGGED && key == maybe_zero)) doubts |= 1u << k;
  }
  if ((doubts & live) != 0) {
    u32 specials = 0;
    GF_EACH(k) {
      if ((doubts & live) >> k & 1) {
        const u32 position = tile.start + GF_PLACE(k);
        const Item me = read_item(position, GF_SOURCE_ARGS);
        const u32 least = GF_BUCKET(words, k);
        const u32 bucket = settle_tie(splitters, least, run_ends[least], me, position);
        words[k / 4] += (bucket - least) << (k % 4 * 8);
        specials += special(me, GF_CODING_ARGS);
      }
    }
    if (raw && specials != 0) atomic_add(&absences, note_specials(specials, counters));
  }
  GF_EACH(k) if (live >> k & 1) atomic_add(counts + GF_BUCKET(words, k), 1u);
#pragma unroll
  for (int w = 0; w < GF_WORDS; ++w) buckets[GF_WORD_AT(w)] = words[w];
  gf_barrier();

  if (counts[item] > 0) atomic_add(all_counts + slot, counts[item]);
  if (item == 0 && absences > 0) atomic_add(absent + tile.link, absences);
}
