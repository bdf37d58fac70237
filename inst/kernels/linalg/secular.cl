// One level of divide and conquer: the eigenvectors of diag(poles) + z z' for each block of `size`
// positions (Gu and Eisenstat 1995, "A divide-and-conquer algorithm for the symmetric tridiagonal
// eigenproblem"). Block-diagonal matrices are n x size, with each block in its own rows.
//
// `numbers` has columns of n for the poles, z, and the cosines and sines of rotations. `integers`
// has columns for the row of each position, for the two rows of each rotation, and for each block's
// counts of poles and of rotations. A block's poles ascend; its deflated values follow them.
#include "linalg/quotient.cl"

#if GF_DOUBLE
#define GF_BITS 63
#define GF_TO_BITS gf_double_bits
#define GF_FROM_BITS gf_bits_double
#define GF_LEAST_SHIFT 0x1p-400
#else
#define GF_BITS 31
#define GF_TO_BITS gf_float_bits
#define GF_FROM_BITS gf_bits_float
#define GF_LEAST_SHIFT 0x1p-100f
#endif

#define GF_LEVEL \
  int n, int size, const GF_GLOBAL number *restrict numbers, const GF_GLOBAL int *restrict integers

// Sixteen work-items share the position `at`, and its block's poles.
#define GF_POSITION                                               \
  GF_SHARED number shared[GF_GROUP];                              \
  const int item = get_local_id(0);                               \
  const int at = min((int)(get_global_id(0) / 16), n - 1);        \
  const int writes = item % 16 == 0 && get_global_id(0) / 16 < n; \
  const int first = at / size * size;                             \
  const int end = first + integers[3 * n + at / size];            \
  const GF_GLOBAL number* poles = numbers;
#define GF_EACH_POLE for (int i = at < end ? first + item % 16 : end; i < end; i += 16)
#define GF_COMBINE(value, op)                                                               \
  shared[item] = value;                                                                     \
  gf_barrier();                                                                             \
  value = shared[item / 16 * 16];                                                           \
  GF_UNROLLED for (int lane = 1; lane < 16; ++lane) value op shared[item / 16 * 16 + lane]; \
  gf_barrier();

// A root is the nearer pole plus a shift, so that its distance from each pole is known to the last
// digits. The shift is found by bisection on its bits. `roots` has columns for the root, a z,
// that pole and the shift.
GF_KERNEL void find_roots(GF_LEVEL, GF_GLOBAL number* restrict roots) {
  GF_POSITION
  const GF_GLOBAL number* z = numbers + n;
  number squares = 0;
  GF_EACH_POLE squares = fma(z[i], z[i], squares);
  GF_COMBINE(squares, +=)
  const int last = at + 1 >= end;
  number origin = poles[at], side = 1;
  u64 low = GF_TO_BITS(GF_LEAST_SHIFT);
  u64 high = GF_TO_BITS(last ? 2 * squares : (poles[at + 1] - origin) / 2);
#pragma unroll 1
  for (int step = 0; step <= GF_BITS; ++step) {
    const u64 middle = step == 0 ? high : low + (high - low) / 2;
    const number shift = side * GF_FROM_BITS(middle);
    number sum = 0;
    GF_EACH_POLE sum = fma(z[i] * z[i], plain_reciprocal(poles[i] - origin - shift), sum);
    GF_COMBINE(sum, +=)
    const int beyond = side * (1 + sum) < 0;
    const int turns = step == 0 && beyond && !last;
    origin = turns ? poles[at + 1] : origin;
    side = turns ? -1 : side;
    low = step > 0 && beyond ? middle : low;
    high = beyond ? high : middle;
  }
  if (writes) {
    const number shift = at < end ? side * GF_FROM_BITS(high) : 0;
    roots[at] = origin + shift;
    roots[2 * n + at] = origin;
    roots[3 * n + at] = shift;
  }
}

// The z for which the roots are exact, which makes the vectors orthogonal.
GF_KERNEL void refit(GF_LEVEL, GF_GLOBAL number* roots) {
  GF_POSITION
  number product = 1;
  GF_EACH_POLE {
    const number distance = roots[2 * n + i] - poles[at] + roots[3 * n + i];
    product *= distance / (i == at ? 1 : poles[i] - poles[at]);
  }
  GF_COMBINE(product, *=)
  if (writes) roots[n + at] = copysign(sqrt(fabs(product)), numbers[n + at]);
}

// u starts as zeros.
GF_KERNEL void find_vectors(GF_LEVEL, const GF_GLOBAL number* restrict roots,
                            GF_GLOBAL number* restrict u) {
  GF_POSITION
#define GF_ELEMENT (roots[n + i] / (poles[i] - roots[2 * n + at] - roots[3 * n + at]))
  number squares = 0;
  GF_EACH_POLE squares = fma(GF_ELEMENT, GF_ELEMENT, squares);
  GF_COMBINE(squares, +=)
  const number scale = 1 / sqrt(squares);
  u += (i64)(at - first) * n;
  GF_EACH_POLE u[integers[i]] = GF_ELEMENT * scale;
  if (writes && at >= end) u[integers[at]] = 1;
}

// Undoes the deflation's rotations, a column of u to a work-item.
GF_KERNEL void rotate_back(GF_LEVEL, GF_GLOBAL number* u) {
  const int at = get_global_id(0);
  if (at >= n) return;
  const int first = at / size * size;
  u += (i64)(at - first) * n;
  for (int i = first + integers[4 * n + at / size] - 1; i >= first; --i) {
    const number cosine = numbers[2 * n + i], sine = numbers[3 * n + i];
    const number a = u[integers[n + i]], b = u[integers[2 * n + i]];
    u[integers[n + i]] = cosine * a + sine * b;
    u[integers[2 * n + i]] = cosine * b - sine * a;
  }
}

// out = q u, where q's blocks are half as large. For small blocks, all in one launch.
GF_KERNEL void join(int n, int size, const GF_GLOBAL number* restrict q,
                    const GF_GLOBAL number* restrict u, GF_GLOBAL number* restrict out) {
  const i64 row = get_global_id(0) % n;
  const i64 col = get_global_id(0) / n;
  if (col >= min(size, n)) return;
  const int first = row / (size / 2) * (size / 2);
  number sum = 0;
  for (i64 k = 0; k < min(size / 2, n - first); ++k) {
    sum = fma(q[row + k * n], u[first + k + col * n], sum);
  }
  out[row + col * n] = sum;
}

// The rows of q on either side of the middle of each block, as the second column of `roots`.
GF_KERNEL void find_edges(int n, int size, const GF_GLOBAL number* restrict q,
                          GF_GLOBAL number* restrict roots) {
  const int at = get_global_id(0);
  if (at >= n) return;
  const int middle = at / size * size + size / 2;
  roots[n + at] = q[min(middle - (at < middle), n - 1) + (i64)(at % (size / 2)) * n];
}
