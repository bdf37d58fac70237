// What the kernels share that give each work-group a tile of a product, GF_HEIGHT x GF_WIDTH.
#include "linalg/piece.cl"

#define GF_ITEMS (32 * GF_WARPS_DOWN * GF_WARPS_ACROSS)
#define GF_PIECES_DOWN (GF_HEIGHT / 16 / GF_WARPS_DOWN)
#define GF_PIECES_ACROSS (GF_WIDTH / 8 / GF_WARPS_ACROSS)
#define GF_PIECES                                            \
  _Pragma("unroll") for (int i = 0; i < GF_PIECES_DOWN; ++i) \
      _Pragma("unroll") for (int j = 0; j < GF_PIECES_ACROSS; ++j)

#define GF_SUMS(down, across, body)                           \
  GF_PIECES _Pragma("unroll") for (int e = 0; e < 4; ++e) {   \
    const int row = 16 * (down)*i + e / 2 * 8;                \
    const int col = 8 * (across)*j + e % 2;                   \
    if (row < rows && col < cols && row - col <= reach) body; \
  }

// Puts the sums into this split's c. The warp's first piece is at (first_row, first_col), and the
// others are `down` and `across` pieces apart. All reads come before the first write, so that they
// can overlap. A new symmetric result is mirrored.
#define GF_STORE_PIECES(first_row, first_col, down, across)                                       \
  const i64 own_row = (first_row) + GF_SUM_ROW(item, 0);                                          \
  const i64 own_col = (first_col) + GF_SUM_COL(item, 0);                                          \
  const int rows = min(m - own_row, (i64)GF_HEIGHT);                                              \
  const int cols = min(n - own_col, (i64)GF_WIDTH);                                               \
  const int reach = symmetric ? min(own_col - own_row, (i64)GF_HEIGHT) : GF_HEIGHT;               \
  c += c_offset + split * m * n;                                                                  \
  GF_GLOBAL number* own = c + own_row + own_col * c_stride;                                       \
  if (subtracts) GF_SUMS(down, across, sums[i][j][e] = own[row + col * c_stride] - sums[i][j][e]) \
  GF_SUMS(down, across, own[row + col * c_stride] = sums[i][j][e])                                \
  own = c + own_col + own_row * c_stride;                                                         \
  if (symmetric && !subtracts) GF_SUMS(down, across, own[col + row * c_stride] = sums[i][j][e])
