// The value of a given rank in a vector, and the next one, without sorting.
//
// The caller follows gf_select_start() with passes. Each is gf_select_clear(), the accumulator
// "bracket" over the vector, and gf_select_narrow(), until that returns 1.
//
// A team stores nothing. It counts the keys in bins, and narrows their range to the bin with the
// rank until that has few enough to compare them all. That usually takes three passes, and at most
// seven. A single work-item copies the keys in one pass, which serves for all ranks.
#include "core/work-group.cl"
#include "translate/lanes.cl"

// Keys are ordered as their values are. This one is above all, and stands for a NaN.
#define GF_NO_KEY (~(u64)0)
#define GF_SIGN_BIT ((u64)1 << 63)

GF_FN u64 gf_key_of(real x) {
  const u64 bits = gf_double_bits(x);
  return bits & GF_SIGN_BIT ? ~bits : bits | GF_SIGN_BIT;
}

GF_FN real gf_value_of(u64 key) {
  return key == GF_NO_KEY ? GF_NA : gf_bits_double(key & GF_SIGN_BIT ? key ^ GF_SIGN_BIT : ~key);
}

#define GF_BINS_IN_LANE 8
#define GF_BINS (GF_BINS_IN_LANE * GF_GROUP)

typedef struct {
  u64 keys[GF_GROUP];
  u64 found, next;
  u32 counts[GF_BINS];
  u32 offsets[GF_GROUP];
  u32 bin, before, inside;  // the bin with the rank, the keys in earlier bins, and its own
} Bins;

typedef struct {
  u64 low, high;  // the range of keys that holds the rank
  u32 rank;       // within the range, from 0
  u32 inside;     // the keys in the range
  int shift;      // takes a key's offset in the range to its bin
  u64 found, next;
#if GF_TEAM
  GF_LOCAL Bins* bins;
#else
  Span copy;
#endif
} Selection;

GF_FN void gf_select_range(Selection* s, u64 low, u64 high) {
  s->low = low, s->high = high;
  s->shift = max(gf_leading_zeros64(GF_BINS - 1) - gf_leading_zeros64(high - low), 0);
}

// A rank that no value has gives GF_NO_KEY.
GF_FN void gf_select_start(Selection* s, int rank) {
  gf_select_range(s, 0, GF_NO_KEY);
  s->rank = rank;
  s->found = s->next = GF_NO_KEY;
  if (GF_TEAM) s->inside = GF_INT_MAX;
}

#if GF_TEAM
#define GF_TEAM_FIELDS Bins bins;
#define GF_SELECT_OPEN(s, span) s.bins = &gf_team->bins

GF_TEAM_FN void gf_select_clear(Selection* s) {
  for (int i = 0; i < GF_BINS_IN_LANE; ++i) s->bins->counts[i * GF_GROUP + GF_LANE] = 0;
  gf_barrier();
}

GF_TEAM_FN void gf_select_take(Call* call, Selection* s, u64 key) {
  if (s->inside <= GF_GROUP) {
    s->bins->keys[atomic_add(s->bins->counts, 1u)] = key;
  } else {
    atomic_add(s->bins->counts + (int)((key - s->low) >> s->shift), 1u);
  }
}

GF_TEAM_FN int gf_select_narrow(Call* call, Selection* s, u64 least, u64 greatest, u64 above) {
  GF_LOCAL Bins* bins = s->bins;
  const int lane = GF_LANE, first = lane * GF_BINS_IN_LANE;
  const int are_few = s->inside <= GF_GROUP;
  u32 own = 0;
  for (int i = 0; i < GF_BINS_IN_LANE; ++i) own += bins->counts[first + i];
  if (lane == 0) bins->next = above, bins->inside = 0;
  u32 before = group_offset(own, bins->offsets);
  if (!are_few) {
    for (int bin = first; bin < first + GF_BINS_IN_LANE; before += bins->counts[bin++]) {
      if (s->rank < before || s->rank - before >= bins->counts[bin]) continue;
      bins->bin = bin, bins->before = before, bins->inside = bins->counts[bin];
    }
  } else if (lane < s->inside) {
    const u64 key = bins->keys[lane];
    u32 rank = 0;
    for (int i = 0; i < s->inside; ++i) rank += bins->keys[i] < key + (i < lane);
    if (rank == s->rank) bins->found = key;
    if (rank == s->rank + 1) bins->next = key;
  }
  gf_barrier();
  const u32 inside = bins->inside;
  if (are_few) {
    s->found = bins->found, s->next = bins->next;
  } else if (inside > 0 && least == greatest) {
    s->found = least, s->next = s->rank + 1 < inside ? least : above;
  } else if (inside > 0) {
    const u64 low = s->low + ((u64)bins->bin << s->shift);
    s->rank -= bins->before;
    s->inside = inside;
    gf_select_range(s, max(low, least), min(low + (((u64)1 << s->shift) - 1), greatest));
  }
  // PoCL needs the branches to meet at a barrier before the loop of passes can end.
  gf_barrier();
  return inside == 0 || least == greatest;
}

#else
#define GF_SELECT_OPEN(s, span) s.copy = span, s.inside = 0
#define GF_COPY(i) GF_CELL(s->copy, i)

GF_FN void gf_select_clear(Selection* s) {}

GF_FN void gf_select_take(Call* call, Selection* s, u64 key) { GF_COPY(s->inside++) = key; }

// Hoare (1961), Algorithm 65: Find. Pivots at scattered places keep ordered data from being slow.
GF_FN int gf_select_narrow(Call* call, Selection* s, u64 least, u64 greatest, u64 above) {
  if (s->rank >= s->inside) return 1;
  const int rank = s->rank;
  u32 scatter = 1;
  for (int first = 0, last = s->inside - 1; first < last;) {
    scatter *= 0x9E3779B9u;
    const u64 pivot = GF_COPY(first + (int)gf_mul_hi32(scatter, (u32)(last - first + 1)));
    int i = first, j = last;
    while (i <= j) {
      while ((u64)GF_COPY(i) < pivot) ++i;
      while ((u64)GF_COPY(j) > pivot) --j;
      if (i > j) break;
      const i64 moved = GF_COPY(i);
      GF_COPY(i++) = GF_COPY(j);
      GF_COPY(j--) = moved;
    }
    if (j < rank) first = i;
    if (rank < i) last = j;
  }
  s->found = GF_COPY(rank);
  for (int i = rank + 1; i < s->inside; ++i) s->next = min(s->next, (u64)GF_COPY(i));
  return 1;
}
#endif
