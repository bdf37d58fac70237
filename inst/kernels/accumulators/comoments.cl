// Centred sums of squares and products of two variables, in one pass that skips missing pairs.
//
// Each run of values is shifted by its first pair, which keeps large means out of the sums and
// makes those of a constant exactly 0. Runs are merged as in Chan, Golub and LeVeque (1983),
// "Algorithms for computing the sample variance".

typedef struct {
  real count;
  real shift_x, shift_y;
  real x, y;        // sums of the shifted values
  real xx, yy, xy;  // and of their products
} Comoments;

GF_FN Comoments comoments_empty(void) {
  const Comoments empty = {0, 0, 0, 0, 0, 0, 0, 0};
  return empty;
}

GF_FN Comoments comoments_add(Comoments m, real a, real b) {
  if (a != a || b != b) return m;
  if (m.count == 0) {
    m.shift_x = a;
    m.shift_y = b;
  }
  a -= m.shift_x;
  b -= m.shift_y;
  m.count += 1;
  m.x += a;
  m.y += b;
  m.xx = fma(a, a, m.xx);
  m.yy = fma(b, b, m.yy);
  m.xy = fma(a, b, m.xy);
  return m;
}

// The same run with its shift moved by (dx, dy).
GF_FN Comoments comoments_moved(Comoments m, real dx, real dy) {
  const real x = m.x - m.count * dx;
  const real y = m.y - m.count * dy;
  m.xx -= dx * (m.x + x);
  m.yy -= dy * (m.y + y);
  m.xy -= dx * m.y + dy * x;
  m.x = x;
  m.y = y;
  return m;
}

// Shifts both runs to the mean of the two together, as nearly as a number can hold it.
GF_FN Comoments comoments_merge(Comoments a, Comoments b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const real count = a.count + b.count;
  const real mean_x = a.shift_x + (a.x + b.x + b.count * (b.shift_x - a.shift_x)) / count;
  const real mean_y = a.shift_y + (a.y + b.y + b.count * (b.shift_y - a.shift_y)) / count;
  a = comoments_moved(a, mean_x - a.shift_x, mean_y - a.shift_y);
  b = comoments_moved(b, mean_x - b.shift_x, mean_y - b.shift_y);
  const Comoments both = {count,     mean_x,      mean_y,      a.x + b.x,
                          a.y + b.y, a.xx + b.xx, a.yy + b.yy, a.xy + b.xy};
  return both;
}

// In memory each field has a plane of `stride` numbers.
GF_FN void comoments_store(Comoments m, GF_GLOBAL real* out, i64 stride) {
  const real fields[8] = {m.count, m.shift_x, m.shift_y, m.x, m.y, m.xx, m.yy, m.xy};
#pragma unroll
  for (int f = 0; f < 8; ++f) out[f * stride] = fields[f];
}

GF_FN Comoments comoments_load(const GF_GLOBAL real* in, i64 stride) {
  const Comoments m = {in[0],          in[stride],     in[2 * stride], in[3 * stride],
                       in[4 * stride], in[5 * stride], in[6 * stride], in[7 * stride]};
  return m;
}
