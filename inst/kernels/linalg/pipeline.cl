// product.cl for stored doubles, on devices with matrix instructions and asynchronous copies to
// local memory. GF_STAGES runs of GF_DEPTH terms are in local memory or on their way there.
//
//   GF_CHUNK   doubles in a copy: 2 where both factors are aligned for that, else 1
#include "linalg/tile.cl"

#define GF_STAGE ((GF_HEIGHT + GF_WIDTH) * GF_DEPTH)
// Tiles are taken in bands of this many across, so that those in progress share their lines.
#define GF_BAND (1024 / GF_WIDTH)

// A line is a row of a or a column of b. There is no room for padding, so groups of four change
// places to spread a warp's reads over the banks.
#define GF_SLOT(deep, lines, line, term)                \
  ((deep) ? (line)*GF_DEPTH + ((term) ^ (line) % 4 * 4) \
          : (term) * (lines) + ((line) ^ (term) % 4 * 4))

#ifdef __CUDACC__
#define GF_LOCAL_ADDRESS(pointer) (u32) __cvta_generic_to_shared(pointer)
#else
#define GF_LOCAL_ADDRESS(pointer) (u32)(size_t)(pointer)
#endif

// Copies `count` doubles, and fills the rest of the chunk with zeros.
GF_FN void start_copy(u32 to, const GF_GLOBAL double* from, int count) {
#if GF_CHUNK == 2
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
               "r"(8 * count));
#else
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(to), "l"(from), "r"(8 * count));
#endif
}

// A work-item's share of a factor, whose contiguous strips lie `stride` apart.
#define GF_CHUNKS(deep, lines) (((deep) ? GF_DEPTH : (lines)) / GF_CHUNK)
#define GF_ALONG(deep, lines) (item % GF_CHUNKS(deep, lines) * GF_CHUNK)
#define GF_STRIP(deep, lines) (item / GF_CHUNKS(deep, lines))
#define GF_APART(deep, lines) (GF_ITEMS / GF_CHUNKS(deep, lines))
#define GF_COPIES(lines) ((lines)*GF_DEPTH / GF_CHUNK / GF_ITEMS)
#define GF_TO(deep, lines, strip) \
  8 * GF_SLOT(deep, lines, (deep) ? (strip) : along, (deep) ? along : (strip))

GF_FN void start_whole(int deep, int lines, u32 to, const GF_GLOBAL double* from, i64 stride) {
  const u32 item = get_local_id(0);
  const u32 along = GF_ALONG(deep, lines);
#pragma unroll
  for (int u = 0; u < GF_COPIES(lines); ++u) {
    // Four strips further on, a slot lies a fixed distance further on.
    const int past = u * GF_APART(deep, lines);
    start_copy(to + GF_TO(deep, lines, GF_STRIP(deep, lines) + past % 4) +
                   8 * (past / 4 * 4) * (deep ? GF_DEPTH : lines),
               from + past * stride, GF_CHUNK);
  }
}

GF_FN void start_part(int deep, int lines, u32 to, const GF_GLOBAL double* from, i64 stride,
                      int lines_left, int terms_left) {
  const u32 item = get_local_id(0);
  const u32 along = GF_ALONG(deep, lines);
  const int count = min(max((deep ? terms_left : lines_left) - (int)along, 0), GF_CHUNK);
#pragma unroll 1
  for (u32 strip = GF_STRIP(deep, lines); strip < (deep ? lines : GF_DEPTH);
       strip += GF_APART(deep, lines), from += GF_APART(deep, lines) * stride) {
    start_copy(to + GF_TO(deep, lines, strip), from,
               (int)strip < (deep ? lines_left : terms_left) ? count : 0);
  }
}

GF_KERNEL_OF(GF_ITEMS)
void product(const GF_GLOBAL double* a, i64 a_offset, i64 a_line, i64 a_term,
             const GF_GLOBAL double* b, i64 b_offset, i64 b_line, i64 b_term, i64 m, i64 n, i64 k,
             u32 tiles_down, u32 tiles, u32 splits, int symmetric, int subtracts,
             GF_GLOBAL double* c, i64 c_offset, i64 c_stride) {
  GF_SHARED double shared[GF_STAGES * GF_STAGE] __attribute__((aligned(128)));
  const u32 item = get_local_id(0);
  const u32 split = (u32)get_group_id(0) / tiles;
  const u32 tile = (u32)get_group_id(0) % tiles;
  const u32 band = tile / (GF_BAND * tiles_down) * GF_BAND;
  const u32 band_width = min((u32)GF_BAND, tiles / tiles_down - band);
  const i64 top = (i64)((tile - band * tiles_down) / band_width) * GF_HEIGHT;
  const i64 left = (i64)(band + (tile - band * tiles_down) % band_width) * GF_WIDTH;
  if (symmetric && top >= left + GF_WIDTH) return;
  const int height = min(m - top, (i64)GF_HEIGHT);
  const int width = min(n - left, (i64)GF_WIDTH);

  const i64 step = (i64)splits * GF_DEPTH;
  i64 coming = k - (i64)split * GF_DEPTH;
  const i64 a_stride = GF_A_DEEP ? a_line : a_term;
  const i64 b_stride = GF_B_DEEP ? b_line : b_term;
  a += a_offset + top * a_line + (k - coming) * a_term + GF_ALONG(GF_A_DEEP, GF_HEIGHT) +
       GF_STRIP(GF_A_DEEP, GF_HEIGHT) * a_stride;
  b += b_offset + left * b_line + (k - coming) * b_term + GF_ALONG(GF_B_DEEP, GF_WIDTH) +
       GF_STRIP(GF_B_DEEP, GF_WIDTH) * b_stride;
#define GF_START(stage)                                                   \
  {                                                                       \
    const u32 a_to = GF_LOCAL_ADDRESS(shared) + 8 * GF_STAGE * (stage);   \
    const u32 b_to = a_to + 8 * GF_HEIGHT * GF_DEPTH;                     \
    if (coming >= GF_DEPTH && height + width == GF_HEIGHT + GF_WIDTH) {   \
      start_whole(GF_A_DEEP, GF_HEIGHT, a_to, a, a_stride);               \
      start_whole(GF_B_DEEP, GF_WIDTH, b_to, b, b_stride);                \
    } else if (coming > 0) {                                              \
      const int terms = min(coming, (i64)GF_DEPTH);                       \
      start_part(GF_A_DEEP, GF_HEIGHT, a_to, a, a_stride, height, terms); \
      start_part(GF_B_DEEP, GF_WIDTH, b_to, b, b_stride, width, terms);   \
    }                                                                     \
    asm volatile("cp.async.commit_group;");                               \
    a += step * a_term;                                                   \
    b += step * b_term;                                                   \
    coming -= step;                                                       \
  }
#pragma unroll
  for (int stage = 0; stage < GF_STAGES - 1; ++stage) GF_START(stage)

  const int first_row = item / 32 / GF_WARPS_ACROSS * 16 * GF_PIECES_DOWN;
  const int first_col = item / 32 % GF_WARPS_ACROSS * 8 * GF_PIECES_ACROSS;
  double sums[GF_PIECES_DOWN][GF_PIECES_ACROSS][4];
  GF_PIECES sums[i][j][0] = sums[i][j][1] = sums[i][j][2] = sums[i][j][3] = 0;

  // GF_SLOT, in a form that shows the compiler which parts are constant.
  const int quad = GF_QUAD(item);
  const int member = GF_MEMBER(item);
#define GF_READ(deep, lines, first, line)                                                         \
  ((deep) ? (run + ((first) + quad) * GF_DEPTH + member + (base ^ quad % 4 * 4))[(line)*GF_DEPTH] \
          : (run + member * (lines) + (first) +                                                   \
             (((line) % 16 + quad) ^ 4 * member))[base * (lines) + (line) / 16 * 16])
#pragma unroll 1
  for (int stage = 0; coming > (1 - GF_STAGES) * step; stage = (stage + 1) % GF_STAGES) {
    asm volatile("cp.async.wait_group %0;" ::"n"(GF_STAGES - 2) : "memory");
    gf_barrier();
    GF_START(stage == 0 ? GF_STAGES - 1 : stage - 1)
#pragma unroll
    for (int base = 0; base < GF_DEPTH; base += 4) {
      double from_a[2 * GF_PIECES_DOWN], from_b[GF_PIECES_ACROSS];
      const GF_LOCAL double* run = shared + stage * GF_STAGE;
#pragma unroll
      for (int i = 0; i < 2 * GF_PIECES_DOWN; ++i) {
        from_a[i] = GF_READ(GF_A_DEEP, GF_HEIGHT, first_row, 8 * i);
      }
      run += GF_HEIGHT * GF_DEPTH;
#pragma unroll
      for (int j = 0; j < GF_PIECES_ACROSS; ++j) {
        from_b[j] = GF_READ(GF_B_DEEP, GF_WIDTH, first_col, 8 * j);
      }
      GF_PIECES multiply_piece(sums[i][j], from_a[2 * i], from_a[2 * i + 1], from_b[j]);
    }
  }

  GF_STORE_PIECES(top + first_row, left + first_col, 1, 1)
}
