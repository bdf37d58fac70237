// Ranks from sorted keys and the positions that they came from.

// Keep in step with Ties in algorithms/rank.h.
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

// Missing values never tie.
GF_KERNEL void rank(u32 length, u32 rows, int ties, int keep_na, u64 missing,
                    const GF_GLOBAL u64* restrict keys, const GF_GLOBAL u32* restrict tags,
                    GF_GLOBAL GF_RANK* restrict out) {
  const u32 at = get_global_id(0);
  if (at >= length) return;
  const u32 place = at % rows;
  const int absent = keys[at] == missing;
  const int alone = absent || ties == GF_FIRST;
  const u32 first = place + 1 - (alone ? 0 : run_length(keys + at, -1, place));
  const u32 last = place + 1 + (alone ? 0 : run_length(keys + at, 1, rows - 1 - place));
  const GF_RANK result = ties == GF_AVERAGE ? (GF_RANK)(first + last) / 2
                         : ties == GF_LAST  ? first + last - (place + 1)
                         : ties == GF_MIN   ? first
                                            : last;
  out[tags[at]] = absent && keep_na ? GF_NO_RANK : result;
}
