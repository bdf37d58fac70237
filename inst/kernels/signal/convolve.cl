// Two-dimensional convolution of each plane of an array of GF_PIXEL. A work-item makes GF_STRIP
// neighbours in one row from a sliding window, so each pixel that it reads serves them all.

// In the order of Boundary in algorithms/signal/convolve.h.
enum { REPLICATE, REFLECT, WRAP, ZERO };

GF_CALLED_FN i64 place_outside(i64 i, i64 n, int boundary) {
  const i64 period = boundary == REFLECT ? 2 * n : n;
  const i64 phase = (i % period + period) % period;
  return phase < n ? phase : period - 1 - phase;
}

// Where position i of n reads, or -1 for a zero.
GF_FN i64 place(i64 i, i64 n, int boundary) {
  if ((u64)i < (u64)n) return i;
  if (boundary == REPLICATE) return i < 0 ? 0 : n - 1;
  return boundary == ZERO ? -1 : place_outside(i, n, boundary);
}

GF_FN GF_PIXEL read_pixel(GF_GLOBAL const GF_PIXEL* line, i64 col, i64 rows, i64 cols, int boundary,
                          int inside) {
  const i64 j = inside ? col : place(col, cols, boundary);
  return inside || j >= 0 ? line[j * rows] : 0;
}

// With `inside`, every column that is read exists.
GF_FN void add_line(GF_PIXEL* sums, GF_GLOBAL const GF_PIXEL* line, i64 first_col, i64 rows,
                    i64 cols, GF_GLOBAL const GF_PIXEL* weights, i64 height, int width,
                    int boundary, int inside) {
  GF_PIXEL window[GF_STRIP];
#pragma unroll
  for (int k = 1; k < GF_STRIP; ++k) {
    window[k] = read_pixel(line, first_col + k - 1, rows, cols, boundary, inside);
  }
  for (int b = 0; b < width; ++b) {
    const GF_PIXEL weight = weights[(width - 1 - b) * height];
#pragma unroll
    for (int k = 1; k < GF_STRIP; ++k) window[k - 1] = window[k];
    window[GF_STRIP - 1] =
        read_pixel(line, first_col + GF_STRIP - 1 + b, rows, cols, boundary, inside);
#pragma unroll
    for (int k = 0; k < GF_STRIP; ++k) sums[k] = fma(weight, window[k], sums[k]);
  }
}

GF_KERNEL void convolve(GF_GLOBAL const GF_PIXEL* restrict image, i64 rows, i64 cols, i64 strips,
                        i64 items, GF_GLOBAL const GF_PIXEL* restrict weights, int height,
                        int width, int boundary, GF_GLOBAL GF_PIXEL* restrict out) {
  const i64 item = get_global_id(0);
  if (item >= items) return;
  const i64 row = item % rows;
  const i64 col = item / rows % strips * GF_STRIP;
  const i64 plane = item / rows / strips * rows * cols;
  const i64 first_col = col - (width - 1) / 2;
  const int inside = first_col >= 0 && first_col + width + GF_STRIP - 1 <= cols;

  GF_PIXEL sums[GF_STRIP];
#pragma unroll
  for (int k = 0; k < GF_STRIP; ++k) sums[k] = 0;
  for (int a = 0; a < height; ++a) {
    const i64 i = place(row + height / 2 - a, rows, boundary);
    if (i < 0) continue;
    GF_GLOBAL const GF_PIXEL* line = image + plane + i;
    if (inside) {
      add_line(sums, line, first_col, rows, cols, weights + a, height, width, boundary, 1);
    } else {
      add_line(sums, line, first_col, rows, cols, weights + a, height, width, boundary, 0);
    }
  }
#pragma unroll
  for (int k = 0; k < GF_STRIP; ++k) {
    if (col + k < cols) out[plane + row + (col + k) * rows] = sums[k];
  }
}
