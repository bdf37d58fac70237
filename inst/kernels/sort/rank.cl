// Ranks from sorted keys and the positions that they came from.

// Keep in step with Ties in algorithms/sort/rank.h.
#define GF_AVERAGE 0
#define GF_FIRST 1
#define GF_LAST 2
#define GF_MIN 3

// How many of the next `room` keys, going by `step`, equal this one. Doubling steps find the end of
// a run in a time that grows with the logarithm of its length.
GF_FN u32 run_length(const GF_GLOBAL u64* key, i64 step, u32 room) {
  u32 equal = 0;
  u32 jump = 1;
  for (; jump <= room - equal && key[(equal + jump) * step] == *key; jump *= 2) equal += jump;
  for (jump /= 2; jump > 0; jump /= 2) {
    if (jump <= room - equal && key[(equal + jump) * step] == *key) equal += jump;
  }
  return equal;
}

#define GF_SORTED                                                                               \
  u32 length, u32 rows, int ties, int keep_na, u64 missing, const GF_GLOBAL u64 *restrict keys, \
      const GF_GLOBAL u32 *restrict tags
#define GF_SORTED_ARGS length, rows, ties, keep_na, missing, keys, tags

// Twice the rank of the key at this place, or 0 for NA. Missing values never tie.
GF_FN u32 twice_rank(u32 at, GF_SORTED) {
  const u32 place = at % rows;
  const int absent = keys[at] == missing;
  const int alone = absent || ties == GF_FIRST;
  const u32 first = place + 1 - (alone ? 0 : run_length(keys + at, -1, place));
  const u32 last = place + 1 + (alone ? 0 : run_length(keys + at, 1, rows - 1 - place));
  if (absent && keep_na) return 0;
  if (ties == GF_AVERAGE) return first + last;
  return 2 * (ties == GF_LAST ? first + last - (place + 1) : ties == GF_MIN ? first : last);
}

GF_FN GF_RANK halved(u32 twice) {
  return twice == 0 ? GF_NO_RANK : (GF_RANK)(twice / 2) + (GF_RANK)(twice % 2) / 2;
}

GF_KERNEL void rank(GF_SORTED, GF_GLOBAL GF_RANK* restrict out) {
  const u32 at = get_global_id(0);
  if (at < length) out[tags[at]] = halved(twice_rank(at, GF_SORTED_ARGS));
}

// A write to a random place beyond the cache costs a read and a write of a whole line. So for long
// columns this first lists the ranks and their positions by window of 2^shift positions, of which
// there are at most GF_GROUP. Every position occurs once, so each list fills its own window.
GF_KERNEL void list_by_window(GF_SORTED, int shift, GF_GLOBAL u32* listed,
                              GF_GLOBAL u64* restrict lists) {
  GF_SHARED u32 places[GF_GROUP];
  const int item = get_local_id(0);
  const u32 first = (u32)get_group_id(0) * (GF_GROUP * GF_ITEMS) + item;
  places[item] = 0;
  gf_barrier();
  u32 own[GF_ITEMS], turns[GF_ITEMS], ranks[GF_ITEMS];
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) own[k] = tags[min(first + k * GF_GROUP, length - 1)];
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) {
    ranks[k] = twice_rank(min(first + k * GF_GROUP, length - 1), GF_SORTED_ARGS);
    if (first + k * GF_GROUP < length) turns[k] = atomic_add(places + (own[k] >> shift), 1u);
  }
  gf_barrier();
  if (places[item] > 0)
    places[item] = ((u32)item << shift) + atomic_add(listed + item, places[item]);
  gf_barrier();
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) {
    if (first + k * GF_GROUP < length) {
      lists[places[own[k] >> shift] + turns[k]] = (u64)own[k] << 32 | ranks[k];
    }
  }
}

GF_KERNEL void place_listed(u32 length, const GF_GLOBAL u64* restrict lists,
                            GF_GLOBAL GF_RANK* restrict out) {
  const u32 at = get_global_id(0);
  if (at < length) out[lists[at] >> 32] = halved((u32)lists[at]);
}
