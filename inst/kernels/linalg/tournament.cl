// Chooses the pivots of a panel of `width` <= GF_ORDER columns by a tournament (Grigori, Demmel and
// Xiang 2011, "CALU: a communication optimal LU factorization algorithm"). In each round, every
// work-group runs partial pivoting on its share of the rows, one to a work-item, and passes its
// pivot rows on unchanged. The final has one work-group.
#include "core/work-group.cl"
#include "linalg/quotient.cl"

#define GF_ORDER 32
#define GF_ITEM_BITS 9
#define GF_ITEM_MASK ((1 << GF_ITEM_BITS) - 1)
// The loop over a row gets shorter after every GF_PHASE steps.
#define GF_PHASE (GF_CPU ? GF_ORDER : 4)

#ifdef __CUDACC__
#define GF_KERNEL_UP_TO(size) GF_KERNEL_OF(size)
#else
#define GF_KERNEL_UP_TO(size) __kernel
#endif

// Runs `body` for each element (i, c) of a square of `width`, if it is `wanted`.
#if GF_CPU
#define GF_FOUR_AT_A_TIME _Pragma("unroll 1")
#else
#define GF_FOUR_AT_A_TIME _Pragma("unroll 4")
#endif
#define GF_SQUARE(wanted, body)                                                             \
  GF_FOUR_AT_A_TIME for (int e = item; e < ((wanted) ? GF_ORDER * width : 0); e += items) { \
    const int i = min(e % GF_ORDER, width - 1);                                             \
    const int c = e / GF_ORDER;                                                             \
    body;                                                                                   \
  }

typedef struct __attribute__((aligned(16))) {
  number row[GF_ORDER];  // from the pivot on
  Divisor divisor;
  int item;
  int name;
  u32 keys[(GF_ITEM_MASK + 1) / 32];  // the best of each warp, or of all
} Step;

#if GF_WARP_REDUCTIONS
GF_FN u32 best_of_warp(u32 key) {
  asm volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(key));
  return key;
}
#define GF_BEST_KEY(step, item) best_of_warp((step)->keys[(item) % 16])
#else
#define GF_BEST_KEY(step, item) (step)->keys[0]
#endif

// The key of a candidate pivot. The leading bits of its magnitude rank it, ties go to the earlier
// row, and zero loses to any other value.
GF_FN u32 compete(number value, int in_play, u32 item, GF_LOCAL Step* step) {
#if GF_DOUBLE
  const u32 bits = gf_double_bits(value) >> 32 & 0x7fffffff;
#else
  const u32 bits = gf_float_bits(value) & 0x7fffffff;
#endif
  const u32 rank = (bits >> GF_ITEM_BITS) + (value != 0 ? 2 : 1);
  const u32 key = in_play ? rank << GF_ITEM_BITS | (GF_ITEM_MASK - item) : 0;
#if GF_WARP_REDUCTIONS
  const u32 best = best_of_warp(key);
  if (item % 32 == 0) step->keys[item / 32] = best;
#else
  atomic_max(step->keys, key);
#endif
  return key;
}

// A pivot of zero divides as one would. The host finds it afterwards.
GF_FN Divisor pivot_divisor(number b) {
  Divisor by = {fabs(b) < 0x1p-100f ? 0x1p64f : fabs(b) > 0x1p100f ? 0x1p-64f : 1, 0};
  by.reciprocal = plain_reciprocal(b != 0 ? b * by.scale : 1);
  return by;
}

// The contestants are the `count` rows of `from`. Their `names` are their rows in the panel, and in
// the first round there are none. Other rounds write their winners to `to` and `to_names`.
//
// The final moves its winners to the top of the panel and factors them. The i-th came from the row
// moves[2 * i], which got the row moves[2 * i + 1] in return if it is not itself at the top. It
// uses `to` for GF_ORDER multipliers of each work-item.
GF_KERNEL_UP_TO(GF_ITEM_MASK + 1)
void contest(int width, i64 count, const GF_GLOBAL number* from, i64 from_offset, i64 from_stride,
             int first_round, const GF_GLOBAL int* restrict names, GF_GLOBAL number* restrict to,
             GF_GLOBAL int* restrict to_names, GF_GLOBAL number* panel, i64 offset, i64 stride,
             GF_GLOBAL int* restrict moves, i64 moves_offset) {
  GF_SHARED Step steps[GF_ORDER + 1];
  GF_SHARED number top[GF_ORDER][GF_ORDER + 1];
  GF_SHARED int place[GF_ORDER], displaced[GF_ORDER];
  const int item = get_local_id(0);
  const int items = get_local_size(0);
  const u32 groups = get_num_groups(0);
  const u32 group = get_group_id(0);
  const int final = groups == 1;
  const int first = group * ((u32)count / groups) + min(group, (u32)count % groups);
  int in_play = item < (u32)count / groups + (group < (u32)count % groups);
  from += from_offset + first;
  panel += offset;

  // Each step moves the row one place to the left, so that the loop need not be unrolled.
  number row[GF_ORDER];
  GF_UNROLLED for (int c = 0; c < GF_ORDER; ++c) {
    row[c] = in_play && c < width ? from[item + c * from_stride] : 0;
  }
  const int name = first_round || !in_play ? first + item : names[first + item];
  GF_SQUARE(final, top[e % GF_ORDER][c] = panel[i + c * stride])
  for (int e = item; e < 16 * (GF_ORDER + 1); e += items) steps[e / 16].keys[e % 16] = 0;
  if (item < GF_ORDER) place[item] = -1;
  gf_barrier();
  GF_LOCAL Step* step = (GF_LOCAL Step*)pinned(steps);
  u32 key = compete(row[0], in_play, item, step);
  GF_GLOBAL number* multipliers = to + item;

  GF_UNROLLED for (int phase = 0; phase < GF_ORDER; phase += GF_PHASE) {
#pragma unroll 1
    for (int j = phase; j < min(phase + GF_PHASE, width); ++j, ++step, multipliers += items) {
      const Divisor own = pivot_divisor(row[0]);
      gf_barrier();
      if (key == GF_BEST_KEY(step, item)) {
        GF_UNROLLED for (int c = 0; c < GF_ORDER - phase; ++c) step->row[c] = row[c];
        step->divisor = own;
        step->item = item;
        step->name = name;
        in_play = 0;
      }
      gf_barrier();
      // A copy of the pivot's row must vanish exactly.
      const number rough = rough_quotient(row[0], step->divisor);
      const number multiplier = row[0] == step->row[0] && row[0] != 0 ? 1 : rough;
      row[0] = fma(-multiplier, step->row[1], row[1]);
      key = compete(row[0], in_play, item, step + 1);
      GF_UNROLLED for (int c = 2; c < GF_ORDER - phase; ++c) {
        row[c - 1] = fma(-multiplier, step->row[c], row[c]);
      }
      if (final) *multipliers = multiplier;
    }
  }

  GF_SQUARE(!final,
            to[(group + c * (i64)groups) * width + i] = from[steps[i].item + c * from_stride])
  if (item < width) to_names[group * width + item] = steps[item].name;
  if (item < width && steps[item].name < width) place[steps[item].name] = item;
  GF_LEAVE_IF(!final);
  gf_global_barrier();
  if (final && item < width) {
    int source = item;
    while (steps[item].name >= width && place[source] >= 0) source = place[source];
    displaced[item] = source;
    moves[moves_offset + 2 * item] = steps[item].name;
    moves[moves_offset + 2 * item + 1] = source;
  }
  gf_barrier();
  GF_SQUARE(final, {
    panel[i + c * stride] = c < i ? to[c * items + steps[i].item] : steps[i].row[c - i];
    if (steps[i].name >= width) panel[steps[i].name + c * stride] = top[displaced[i]][c];
  })
}
