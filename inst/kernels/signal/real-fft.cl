// The transform of real arrays from that of the same memory read as complex ones, half as high. The
// even rows are then the real parts and the odd rows the imaginary parts, and symmetry separates
// their transforms: Cooley, Lewis and Welch (1970), J. Sound Vib. 12, 315.
#include "math/complex.cl"

GF_FN GF_ELEMENT element(real re, real im) {
  GF_ELEMENT z;
  z.x = re;
  z.y = im;
  return z;
}

// The packed arrays are `height` x `width` x `depth`, with `columns` columns in all. A work-item
// takes one element in the upper half of a column, and its mirror image. `sign` is the exponent's.
GF_KERNEL void unpack(const GF_GLOBAL GF_ELEMENT* restrict packed, i64 height, i64 width, i64 depth,
                      i64 columns, int sign, GF_GLOBAL GF_ELEMENT* restrict out) {
  const u64 item = get_global_id(0);
  const i64 column = item / (u64)(height / 2 + 1);
  const i64 k = item - column * (height / 2 + 1);
  if (column >= columns) return;
  const i64 j = width == 1 ? 0 : column % width;
  const i64 l = depth == 1 ? 0 : column / width % depth;
  const i64 mirror = column + (j == 0 ? 0 : width - 2 * j) + width * (l == 0 ? 0 : depth - 2 * l);

  const GF_ELEMENT a = packed[column * height + k];
  const GF_ELEMENT b = packed[mirror * height + (k == 0 ? 0 : height - k)];
  const Complex even = gf_complex(a.x / 2 + b.x / 2, a.y / 2 - b.y / 2);
  const real turn = (real)(sign * k) / height;
  const Complex odd = gf_plain_times(gf_complex(a.y / 2 + b.y / 2, b.x / 2 - a.x / 2),
                                     gf_complex(cospi(turn), sinpi(turn)));

  out[2 * column * height + k] = element(even.x + odd.x, even.y + odd.y);
  out[(2 * column + 1) * height + k] = element(even.x - odd.x, even.y - odd.y);
  // Those two rows mirror themselves.
  if (k == 0 || 2 * k == height) return;
  out[(2 * mirror + 2) * height - k] = element(even.x + odd.x, -(even.y + odd.y));
  out[(2 * mirror + 1) * height - k] = element(even.x - odd.x, -(even.y - odd.y));
}
