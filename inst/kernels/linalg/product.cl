// c = a b or c = c - a b, a tile of c to a work-group, in the type `number`.
//
// Each warp's pieces are interleaved with those of the others.
// GF_DEPTH terms at a time pass through local memory while the next ones are being read. Several
// work-groups may share a tile: each takes every `splits`-th run of terms and writes its own c.
//
//   GF_A_DEEP, GF_B_DEEP   successive terms of that factor are neighbours in memory
//   GF_FUSED               the factors are the roots of an expression, not stored matrices
#include "linalg/tile.cl"

// A line is a row of a or a column of b. The padding spreads a warp's reads over the banks.
#define GF_PAD (GF_MMA ? 4 : 1)
#define GF_ROOM(deep, lines) \
  ((deep) ? (lines) * (GF_DEPTH + GF_PAD) : GF_DEPTH * ((lines) + GF_PAD))
#define GF_SLOT(deep, lines, line, term) \
  ((deep) ? (line) * (GF_DEPTH + GF_PAD) + (term) : (term) * ((lines) + GF_PAD) + (line))
#define GF_A(line, term) shared_a[GF_SLOT(GF_A_DEEP, GF_HEIGHT, line, term)]
#define GF_B(line, term) shared_b[GF_SLOT(GF_B_DEEP, GF_WIDTH, line, term)]

// Runs `body` for each element that this work-item moves, the u-th being `term` of `line`.
#define GF_EACH(deep, lines, body)                                                           \
  _Pragma("unroll") for (int u = 0; u < (lines)*GF_DEPTH / GF_ITEMS; ++u) {                  \
    const u32 moved = item + u * GF_ITEMS;                                                   \
    const int line = (deep) ? item / GF_DEPTH + u * (GF_ITEMS / GF_DEPTH) : moved % (lines); \
    const int term = (deep) ? item % GF_DEPTH : moved / (lines);                             \
    body;                                                                                    \
  }

// Past an edge the last element is read again, so that no load is in a branch.
#define GF_ROW min(top + line, m - 1)
#define GF_COL min(left + line, n - 1)
#define GF_TERM(first) min((first) + term, k - 1)

#if GF_FUSED
#define GF_FACTORS GF_PARAMS
typedef Inputs Fetched;
#if GF_A_DEEP
#define GF_AT(line, term) term, line
#else
#define GF_AT(line, term) line, term
#endif
#define GF_FETCH(factor, line, term) gf_fetch(GF_ARGS, GF_AT(line, term))
#define GF_VALUE(root, inputs, line, term) gf_compute(GF_ARGS, inputs, GF_AT(line, term)).root
#else
#define GF_FACTORS                                                          \
  const GF_GLOBAL number *restrict a, i64 a_offset, i64 a_line, i64 a_term, \
      const GF_GLOBAL number *restrict b, i64 b_offset, i64 b_line, i64 b_term
typedef number Fetched;
#define GF_FETCH(factor, line, term) \
  factor[factor##_offset + (line)*factor##_line + (term)*factor##_term]
#define GF_VALUE(root, inputs, line, term) inputs
#endif

#define GF_FETCH_BOTH(first)                                                     \
  GF_EACH(GF_A_DEEP, GF_HEIGHT, next_a[u] = GF_FETCH(a, GF_ROW, GF_TERM(first))) \
  GF_EACH(GF_B_DEEP, GF_WIDTH, next_b[u] = GF_FETCH(b, GF_COL, GF_TERM(first)))

// A symmetric c has tiles only on and above its diagonal.
GF_KERNEL_OF(GF_ITEMS)
void product(GF_FACTORS, i64 m, i64 n, i64 k, u32 tiles_down, u32 tiles, u32 splits, int symmetric,
             int subtracts, GF_GLOBAL number* c, i64 c_offset, i64 c_stride) {
  GF_SHARED number shared_a[GF_ROOM(GF_A_DEEP, GF_HEIGHT)];
  GF_SHARED number shared_b[GF_ROOM(GF_B_DEEP, GF_WIDTH)];
  const u32 item = get_local_id(0);
  const u32 split = (u32)get_group_id(0) / tiles;
  u32 down = (u32)get_group_id(0) % tiles;
  u32 across = 0;
  if (symmetric) {
    while (down > across) down -= ++across;
  } else if (tiles_down > tiles / tiles_down) {
    // Neighbours in time share a strip of the larger factor, which is then read once.
    across = down % (tiles / tiles_down);
    down /= tiles / tiles_down;
  } else {
    across = down / tiles_down;
    down %= tiles_down;
  }
  const i64 top = (i64)down * GF_HEIGHT;
  const i64 left = (i64)across * GF_WIDTH;

  const int quad = GF_QUAD(item);
  const int member = GF_MEMBER(item);
  const int first_row = item / 32 / GF_WARPS_ACROSS * 16 + quad;
  const int first_col = item / 32 % GF_WARPS_ACROSS * 8;
#define GF_PIECE_ROW(i) (first_row + (i)*16 * GF_WARPS_DOWN)
#define GF_PIECE_COL(j) (first_col + (j)*8 * GF_WARPS_ACROSS)

  number sums[GF_PIECES_DOWN][GF_PIECES_ACROSS][4];
  GF_PIECES sums[i][j][0] = sums[i][j][1] = sums[i][j][2] = sums[i][j][3] = 0;

  Fetched next_a[GF_HEIGHT * GF_DEPTH / GF_ITEMS];
  Fetched next_b[GF_WIDTH * GF_DEPTH / GF_ITEMS];
  const i64 step = (i64)splits * GF_DEPTH;
  i64 first = (i64)split * GF_DEPTH;
  GF_FETCH_BOTH(first)
#pragma unroll 1
  for (; first < k; first += step) {
    GF_EACH(GF_A_DEEP, GF_HEIGHT, {
      const number value = GF_VALUE(v0, next_a[u], GF_ROW, GF_TERM(first));
      GF_A(line, term) = first + term < k ? value : 0;
    })
    GF_EACH(GF_B_DEEP, GF_WIDTH, {
      const number value = GF_VALUE(v1, next_b[u], GF_COL, GF_TERM(first));
      GF_B(line, term) = first + term < k ? value : 0;
    })
    gf_barrier();
    GF_FETCH_BOTH(first + step)
#if GF_MMA
#pragma unroll
    for (int base = 0; base < GF_DEPTH; base += 4) {
      const int term = base + member;
      number upper[GF_PIECES_DOWN], lower[GF_PIECES_DOWN], right[GF_PIECES_ACROSS];
      GF_PIECES {
        upper[i] = GF_A(GF_PIECE_ROW(i), term);
        lower[i] = GF_A(GF_PIECE_ROW(i) + 8, term);
        right[j] = GF_B(GF_PIECE_COL(j) + quad, term);
      }
      GF_PIECES multiply_piece(sums[i][j], upper[i], lower[i], right[j]);
    }
#else
#if !GF_CPU
#pragma unroll 4
#endif
    for (int term = 0; term < GF_DEPTH; ++term) {
      GF_PIECES {
#pragma unroll
        for (int e = 0; e < 4; ++e) {
          sums[i][j][e] = fma(GF_A(GF_PIECE_ROW(i) + e / 2 * 8, term),
                              GF_B(GF_PIECE_COL(j) + 2 * member + e % 2, term), sums[i][j][e]);
        }
      }
    }
#endif
    gf_barrier();
  }

  GF_STORE_PIECES(top + first_row - quad, left + first_col, GF_WARPS_DOWN, GF_WARPS_ACROSS)
}
