// solve-narrow.cl for orders up to 128, on a GPU. Sixteen work-items share GF_SIDES right-hand
// sides, each holding every sixteenth row. t passes through local memory sixteen columns at a time.
#include "core/work-group.cl"
#include "linalg/quotient.cl"

#define GF_BLOCKS 8
#define GF_MOVED (16 * 16 / GF_GROUP)

// The `value` of the work-item `lane` among this one's sixteen.
GF_FN number from_lane(number value, int lane, GF_LOCAL number* scratch) {
#if GF_WARPS
#define GF_SHUFFLE(word) \
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 0x101f, -1;" : "+r"(word) : "r"(lane))
#if GF_DOUBLE
  u32 low = gf_double_bits(value), high = gf_double_bits(value) >> 32;
  GF_SHUFFLE(low);
  GF_SHUFFLE(high);
  return gf_bits_double((u64)high << 32 | low);
#else
  u32 bits = gf_float_bits(value);
  GF_SHUFFLE(bits);
  return gf_bits_float(bits);
#endif
#else
  const int item = get_local_id(0);
  scratch += lane % 2 * (GF_GROUP / 16) + item / 16;
  if (item % 16 == lane) *scratch = value;
  gf_barrier();
  return *scratch;
#endif
}

GF_KERNEL_FOR(2)
void solve(int n, i64 cols, int unit, const GF_GLOBAL number* restrict t, i64 t_offset, i64 t_down,
           i64 t_across, const GF_GLOBAL number* b, i64 b_offset, i64 b_down, i64 b_across,
           GF_GLOBAL number* x, i64 x_offset, i64 x_down, i64 x_across) {
  GF_SHARED number strip[16][16 * GF_BLOCKS + 1];
  GF_SHARED number diagonal[16 * GF_BLOCKS];
  GF_SHARED Divisor divisors[16 * GF_BLOCKS];
  GF_SHARED number scratch[GF_SIDES][GF_GROUP / 8];
  const int item = get_local_id(0);
  const int lane = item % 16;
  const i64 first = get_global_id(0) / 16 * GF_SIDES;
  t += t_offset;

  // Element (row, col) of each 16 x 16 block from the diagonal down.
#define GF_STRIP(block, body)                                             \
  GF_UNROLLED for (int i = block; i < GF_BLOCKS; ++i) {                   \
    GF_UNROLLED for (int u = 0; u < GF_MOVED; ++u) {                      \
      const int other = item / 16 + u * (GF_GROUP / 16);                  \
      const int row = 16 * i + (t_across * t_across == 1 ? other : lane); \
      const int col = t_across * t_across == 1 ? lane : other;            \
      body;                                                               \
    }                                                                     \
  }
#define GF_FETCH(block) \
  GF_STRIP(block,       \
           next[i][u] = t[min(row, n - 1) * t_down + min(16 * (block) + col, n - 1) * t_across])
#define GF_OWN(body)                                  \
  GF_UNROLLED for (int i = 0; i < GF_BLOCKS; ++i) {   \
    GF_UNROLLED for (int s = 0; s < GF_SIDES; ++s) {  \
      const int row = 16 * i + lane;                  \
      const int exists = row < n && first + s < cols; \
      body;                                           \
    }                                                 \
  }
  number next[GF_BLOCKS][GF_MOVED];
  number own[GF_BLOCKS][GF_SIDES];
  GF_FETCH(0)
  GF_OWN(own[i][s] = exists ? b[b_offset + row * b_down + (first + s) * b_across] : 0)
  for (int i = item; i < 16 * GF_BLOCKS; i += GF_GROUP) {
    diagonal[i] = i < n && !unit ? t[i * (t_down + t_across)] : 1;
    divisors[i] = divisor_of(diagonal[i]);
  }

  GF_UNROLLED for (int block = 0; block < GF_BLOCKS; ++block) {
    if (16 * block >= n) continue;
    gf_barrier();
    GF_STRIP(block, strip[col][row] = next[i][u])
    gf_barrier();
    GF_FETCH(block + 1)
    const Divisor by = divisors[16 * block + lane];
#pragma unroll 4
    for (int j = 0; j < 16; ++j) {
      GF_UNROLLED for (int s = 0; s < GF_SIDES; ++s) {
        const number known = from_lane(rough_quotient(own[block][s], by), j, scratch[s]);
        const number rest = fma(-strip[j][16 * block + lane], known, own[block][s]);
        own[block][s] = lane > j ? rest : own[block][s];
        GF_UNROLLED for (int i = block + 1; i < GF_BLOCKS; ++i) {
          own[i][s] = fma(-strip[j][16 * i + lane], known, own[i][s]);
        }
      }
    }
  }
  GF_OWN(own[i][s] = quotient(own[i][s], diagonal[row], divisors[row]))
  GF_OWN(if (exists) x[x_offset + row * x_down + (first + s) * x_across] = own[i][s])
}
