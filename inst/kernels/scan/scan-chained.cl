// Running results down long columns in one pass, where GF_WARPS is 1. It takes scan.cl's scanners.
//
// A work-group posts its tile's total and then reads those of the earlier tiles in its link, an
// item each. The last tile of a link posts the state from which the next link starts. So the order
// of operations depends only on shape, unlike in Merrill and Garland's (2016) look-back. Tiles are
// handed out as work-groups start, so one waits only for others that are already running, which
// a device with forward progress never suspends for good.
#include "core/work-group.cl"
#include "scanners/stretch.cl"

#define GF_TILE (GF_GROUP * GF_ITEMS)
#define GF_LINK (GF_GROUP - 1)
#define GF_WORDS (((int)sizeof(State) + 7) / 8)
// What `posts` is filled with. A state that holds it is NaN or has overflowed, and stays so when
// its last bit changes.
#define GF_NO_POST ((u64)GF_BLANK << 32 | GF_BLANK)

typedef union {
  State state;
  u64 words[GF_WORDS];
} Packed;

GF_FN u64 shuffle_word(u64 word, int apart) {
  return (u64)gf_shuffle_up((u32)(word >> 32), apart) << 32 | gf_shuffle_up((u32)word, apart);
}

#define GF_EACH_WORD _Pragma("unroll") for (int w = 0; w < GF_WORDS; ++w)

GF_FN Packed pack(State state) {
  Packed packed;
  packed.words[GF_WORDS - 1] = 0;
  packed.state = state;
  return packed;
}

GF_FN State shuffle_state(State state, int apart) {
  Packed packed = pack(state);
  GF_EACH_WORD packed.words[w] = shuffle_word(packed.words[w], apart);
  return packed.state;
}

// Each word shows by itself whether it has arrived, so a post needs no fence.
GF_FN void post(State state, volatile GF_GLOBAL u64* slot, i64 slots) {
  const Packed packed = pack(state);
  GF_EACH_WORD slot[w * slots] = packed.words[w] ^ (packed.words[w] == GF_NO_POST);
}

GF_FN State await(volatile GF_GLOBAL u64* slot, i64 slots) {
  Packed packed;
  for (int missing = 1; missing;) {
    missing = 0;
    GF_EACH_WORD packed.words[w] = slot[w * slots];
    GF_EACH_WORD missing |= packed.words[w] == GF_NO_POST;
  }
  return packed.state;
}

// Defines a function that merges `own` over the earlier items of the work-group.
#define GF_DEFINE_BEFORE(name, Type, empty, merge, shuffle)                              \
  GF_FN Type name(Type own, GF_LOCAL Type* warps) {                                      \
    const int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;                  \
    _Pragma("unroll") for (int apart = 1; apart < 32; apart *= 2) {                      \
      const Type earlier = shuffle(own, apart);                                          \
      if (lane >= apart) own = merge(earlier, own);                                      \
    }                                                                                    \
    if (lane == 31) warps[warp] = own;                                                   \
    own = shuffle(own, 1);                                                               \
    gf_barrier();                                                                        \
    Type before = empty;                                                                 \
    _Pragma("unroll 1") for (int k = 0; k < warp; ++k) before = merge(before, warps[k]); \
    return lane > 0 ? merge(before, own) : before;                                       \
  }

GF_DEFINE_BEFORE(state_before, State, state_empty(), state_merge, shuffle_state)

#if GF_FLOATING_SUM
// Sums that are merged in different orders round differently. So that non-negative values never
// give a decrease, the results of a tile, and then those of an item, are held between the greatest
// end of an earlier one and the greatest end up to its own.
GF_FN real shuffle_real(real x, int apart) {
  return gf_bits_double(shuffle_word(gf_double_bits(x), apart));
}
GF_FN real greater(real a, real b) { return b > a ? b : a; }
GF_FN real lesser(real a, real b) { return b < a ? b : a; }
GF_FN real ceiling_of(State end) { return lesser(GF_INF, state_ceiling(end)); }
GF_DEFINE_BEFORE(greatest_before, real, -GF_INF, greater, shuffle_real)
#define GF_HELD(result) lesser(greater(result, least), most)
#else
#define GF_HELD(result) (result)
#endif

// One slow read holds up all later tiles, so each work-group prefetches a later tile into the
// cache.
#define GF_PREFETCH(place) asm volatile("prefetch.global.L2 [%0];" ::"l"(&place));
GF_FN void prefetch_tile(GF_PARAMS, i64 first, i64 length) {
  const i64 end = min(first + GF_TILE, length), col = 0;
#pragma unroll 1
  for (i64 row = first + 16 * get_local_id(0); row < end; row += 16 * GF_GROUP) {
    GF_EACH_READ(GF_PREFETCH)
  }
}

// `posts` has a row of `slots` for each word of a state, a row for the greatest ends, and then the
// count of tiles handed out. A link has a slot for its start and one for each tile.
GF_KERNEL_FOR(4)
void scan_chained(GF_PARAMS, i64 length, i64 column, u32 tiles, int ahead, i64 slots,
                  volatile GF_GLOBAL u64* posts, GF_GLOBAL Value0* restrict out) {
  GF_SHARED Value0 tile[GF_TILE];
  GF_SHARED State warps[GF_GROUP / 32], total, start;
  GF_SHARED u32 ticket;
  const int item = get_local_id(0);
  if (item == 0)
    ticket = atomic_add((GF_GLOBAL u32*)(posts + (GF_WORDS + 1) * slots), 1u) - GF_BLANK;
  gf_barrier();
  const u32 part = ticket % tiles;
  const i64 first = ticket / tiles * column + (i64)part * GF_TILE;
  const int count = (int)min((i64)GF_TILE, column - (i64)part * GF_TILE);
  GF_READ_TILE(first, count, GF_ITEMS, tile[at] = values.v0;)
  prefetch_tile(GF_ARGS, first + (i64)ahead * GF_TILE, length);
  gf_barrier();

  // GF_ITEMS is odd, so neighbouring items use different banks.
  GF_LOCAL Value0* own = tile + item * GF_ITEMS;
  const int mine = min(count - item * GF_ITEMS, GF_ITEMS);
  int plain;
  const State stretch = stretch_total(own, mine, 1, &plain);
  const State before = state_before(stretch, warps);

  const int place = 1 + part % GF_LINK;
  const u32 links = (tiles - 1) / GF_LINK + 1;
  volatile GF_GLOBAL u64* link =
      posts + (i64)(ticket / tiles) * (tiles + links) + part / GF_LINK * GF_GROUP;
  if (item == GF_GROUP - 1) {
    const State all = state_merge(before, stretch);
    post(all, link + place, slots);
    total = all;
  }
  const int is_posted = item < place && (item > 0 || part >= GF_LINK);
  State other = is_posted ? await(link + item, slots) : state_empty();
  gf_barrier();
  if (item == place) other = total;
  const State edge = state_before(other, warps);
  const State end = state_merge(edge, other);
  const int hands_on = item == GF_LINK && place == GF_LINK && part + 1 < tiles;
  if (item == place) start = edge;
  if (hands_on) post(end, link + GF_GROUP, slots);

#if GF_FLOATING_SUM
  GF_SHARED real greatest[GF_GROUP / 32], bounds[2];
  volatile GF_GLOBAL u64* peak = link + GF_WORDS * slots;
  real most = ceiling_of(end);
  if (item == 0 && is_posted) {
    u64 word = *peak;
    while (word == GF_NO_POST) word = *peak;
    most = gf_bits_double(word);
  }
  real least = greatest_before(most, greatest);
  if (item == place) bounds[0] = least, bounds[1] = greater(least, most);
  if (hands_on) peak[GF_GROUP] = gf_double_bits(greater(least, most));
#endif
  gf_barrier();

  State state = state_merge(start, before);
#if GF_FLOATING_SUM
  const State own_end = state_merge(state, stretch);
  most = ceiling_of(own_end);
  least = lesser(greater(greatest_before(most, greatest), bounds[0]), bounds[1]);
  most = lesser(greater(most, least), bounds[1]);
  if (own_end.falls) least = -GF_INF;
  plain &= is_plain_state(state);
  if (plain) {
#pragma unroll
    for (int k = 0; k < GF_ITEMS; ++k) {
      state = plain_add(state, own[k]);
      own[k] = GF_HELD(plain_result(state));
    }
  }
#endif
  int flags = 0;
  for (int k = 0; !plain && k < mine; ++k) {
    state = state_add(state, own[k]);
    own[k] = GF_HELD(state_result(state, &flags));
  }
  gf_report(gf_warnings, flags);
  gf_barrier();
#pragma unroll
  for (int k = 0; k < GF_ITEMS; ++k) {
    const int at = k * GF_GROUP + item;
    if (at < count) out[first + at] = tile[at];
  }
}
