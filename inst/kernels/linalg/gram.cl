// A small symmetric product with long sums, of an expression's two roots. Each work-group takes
// every so-many-th run of GF_DEPTH terms, and its GF_WARP_COUNT <= 4 warps share out the pieces
// that reach the upper triangle. `add_pieces` then adds up the work-groups' pieces.
//
//   GF_PER_UNIT work-groups that are to share a compute unit
//   GF_ACROSS   pieces in the first row of the result
//   GF_DEEP     successive terms are neighbours in memory
//   GF_SAME     the roots are equal
#include "linalg/piece.cl"

#define GF_ITEMS (32 * GF_WARP_COUNT)
#define GF_DOWN ((GF_ACROSS + 1) / 2)
#define GF_LINES (16 * GF_DOWN)

// Pieces are counted along their rows.
#define GF_PIECES_BEFORE(row) ((row) * (GF_ACROSS - (row) + 1))
#define GF_PIECES GF_PIECES_BEFORE(GF_DOWN)
#define GF_FIRST_PIECE(warp) ((warp)*GF_PIECES / GF_WARP_COUNT)
#define GF_OWN ((GF_PIECES + GF_WARP_COUNT - 1) / GF_WARP_COUNT)

#define GF_PAST(piece, row) ((row) < GF_DOWN && (piece) >= GF_PIECES_BEFORE(row))
#define GF_ROW_OF(piece)                                                           \
  (GF_PAST(piece, 1) + GF_PAST(piece, 2) + GF_PAST(piece, 3) + GF_PAST(piece, 4) + \
   GF_PAST(piece, 5) + GF_PAST(piece, 6) + GF_PAST(piece, 7))
#define GF_COL_OF(piece, row) (2 * (row) + (piece)-GF_PIECES_BEFORE(row))

// The padding spreads a warp's reads over the banks.
#define GF_PAD (GF_MMA ? 4 : 1)
#if GF_DEEP
#define GF_ROOM (GF_LINES * (GF_DEPTH + GF_PAD))
#define GF_SLOT(line, term) ((line) * (GF_DEPTH + GF_PAD) + (term))
#define GF_AT(start) start + term, GF_LINE
#else
#define GF_ROOM (GF_DEPTH * (GF_LINES + GF_PAD))
#define GF_SLOT(line, term) ((term) * (GF_LINES + GF_PAD) + (line))
#define GF_AT(start) GF_LINE, start + term
#endif
#define GF_A(line, term) shared[GF_SLOT(line, term)]
#define GF_B(line, term) shared[GF_SLOT(line, term) + (GF_SAME ? 0 : GF_ROOM)]

// A work-item moves a few terms of a few lines, so that it keeps few means, weights and addresses.
#define GF_TERM_LANES (GF_DEEP ? (GF_DEPTH < 32 ? GF_DEPTH : 32) : GF_ITEMS / 16)
#define GF_LINE_LANES (GF_ITEMS / GF_TERM_LANES)
#define GF_LINES_MOVED ((8 * GF_ACROSS + GF_LINE_LANES - 1) / GF_LINE_LANES)
#define GF_TERMS_MOVED (GF_DEPTH / GF_TERM_LANES)
#define GF_EACH(body)                                                                         \
  _Pragma("unroll") for (int u = 0; u < GF_LINES_MOVED; ++u) {                                \
    _Pragma("unroll") for (int v = 0; v < GF_TERMS_MOVED; ++v) {                              \
      const int line = (GF_DEEP ? item / GF_TERM_LANES : item % 16) + u * GF_LINE_LANES;      \
      const i64 term = (i64)(GF_DEEP ? item % GF_TERM_LANES : item / 16) + v * GF_TERM_LANES; \
      body;                                                                                   \
    }                                                                                         \
  }
// Past the edge the last line is read again, so that no load is in a branch.
#define GF_LINE ((u + 1) * GF_LINE_LANES <= 8 * (GF_ACROSS - 1) ? line : min(line, n - 1))

// Each warp has its own code, in which pieces that share a line share its load.
#define GF_OWNED(warp, body)                           \
  _Pragma("unroll") for (int s = 0; s < GF_OWN; ++s) { \
    const int piece = GF_FIRST_PIECE(warp) + s;        \
    const int down = GF_ROW_OF(piece);                 \
    const int row = 16 * down + GF_QUAD(item);         \
    const int left = 8 * GF_COL_OF(piece, down);       \
    if (piece < GF_FIRST_PIECE(warp + 1)) body;        \
  }
#if GF_MMA
#define GF_MULTIPLY(warp)                                                        \
  _Pragma("unroll") for (int base = 0; base < GF_DEPTH; base += 4) {             \
    const int term = base + GF_MEMBER(item);                                     \
    GF_OWNED(warp, multiply_piece(sums[s], GF_A(row, term), GF_A(row + 8, term), \
                                  GF_B(left + GF_QUAD(item), term)))             \
  }
#else
#define GF_MULTIPLY(warp)                                                                       \
  _Pragma("unroll 2") for (int term = 0; term < GF_DEPTH; ++term) {                             \
    GF_OWNED(                                                                                   \
        warp, _Pragma("unroll") for (int e = 0; e < 4; ++e) {                                   \
          sums[s][e] = fma(GF_A(row + e / 2 * 8, term), GF_B(left + GF_SUM_COL(item, e), term), \
                           sums[s][e]);                                                         \
        })                                                                                      \
  }
#endif
#define GF_WARP(warp) \
  if (warp < GF_WARP_COUNT && warp == item / 32) GF_MULTIPLY(warp)

#ifdef __CUDACC__
#define GF_GRAM_KERNEL extern "C" __global__ __launch_bounds__(GF_ITEMS, GF_PER_UNIT)
#else
#define GF_GRAM_KERNEL GF_KERNEL_OF(GF_ITEMS)
#endif

GF_GRAM_KERNEL void gram(GF_PARAMS, int n, i64 k, GF_GLOBAL number* restrict parts) {
  GF_SHARED number shared[GF_SAME ? GF_ROOM : 2 * GF_ROOM];
  const u32 item = get_local_id(0);
  number sums[GF_OWN][4];
#pragma unroll
  for (int s = 0; s < GF_OWN; ++s) sums[s][0] = sums[s][1] = sums[s][2] = sums[s][3] = 0;

  // The last run starts early, so as to end with the last term. There are at least GF_DEPTH.
  const i64 step = (i64)get_num_groups(0) * GF_DEPTH;
  i64 first = (i64)get_group_id(0) * GF_DEPTH;
  i64 start = min(first, k - GF_DEPTH);
  Inputs next[GF_LINES_MOVED][GF_TERMS_MOVED];
  GF_EACH(next[u][v] = gf_fetch(GF_ARGS, GF_AT(start)))
#pragma unroll 1
  for (; first < k; first += step) {
    const int repeated = first - start;
    GF_EACH({
      const Values values = gf_compute(GF_ARGS, next[u][v], GF_AT(start));
      GF_A(line, (int)term) = (int)term < repeated ? 0 : values.v0;
      if (!GF_SAME) GF_B(line, (int)term) = (int)term < repeated ? 0 : values.v1;
    })
    gf_barrier();
    start = min(first + step, k - GF_DEPTH);
    GF_EACH(next[u][v] = gf_fetch(GF_ARGS, GF_AT(start)))
    GF_WARP(0);
    GF_WARP(1);
    GF_WARP(2);
    GF_WARP(3);
    gf_barrier();
  }

  const int own = GF_FIRST_PIECE(item / 32);
  parts += ((i64)get_group_id(0) * GF_PIECES + own) * 128 + item % 32;
#pragma unroll
  for (int s = 0; s < GF_OWN; ++s) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      if (own + s < GF_FIRST_PIECE(item / 32 + 1)) parts[(4 * s + e) * 32] = sums[s][e];
    }
  }
}

// A work-group adds 16 sums of one piece over all `count` parts.
GF_KERNEL void add_pieces(const GF_GLOBAL number* restrict parts, int count, int n,
                          GF_GLOBAL Result* restrict c) {
  GF_SHARED number shared[GF_GROUP];
  const int item = get_local_id(0);
  const int at = get_group_id(0) * 16 + item % 16;
  number sum = 0;
#pragma unroll 8
  for (int part = item / 16; part < count; part += GF_GROUP / 16) {
    sum += parts[(i64)part * GF_PIECES * 128 + at];
  }
  shared[item] = sum;
  gf_barrier();
  const int down = GF_ROW_OF(at / 128);
  const int row = 16 * down + GF_SUM_ROW(at, at / 32 % 4);
  const int col = 8 * GF_COL_OF(at / 128, down) + GF_SUM_COL(at, at / 32 % 4);
  if (item >= 16 || row > col || col >= n) return;
  for (int other = 16; other < GF_GROUP; other += 16) sum += shared[item + other];
  c[row + col * n] = c[col + row * n] = sum;
}
