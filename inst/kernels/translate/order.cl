// order() inside a compiled function.
#include "translate/translated.cl"

// Missing values come last, and ties keep their positions' order.
GF_FN int gf_comes_before(real a, int i, real b, int j) {
  return a < b || (a == a && b != b) || ((a == b || (a != a && b != b)) && i < j);
}

// Heapsort, which needs no more memory and has no bad inputs. Positions count from 1.
GF_FN void gf_order(Call* call, Span keys, Span positions, int length) {
#define GF_KEY(position) gf_bits_double(GF_CELL(keys, (position)-1))
  for (int i = 0; i < length; ++i) GF_CELL(positions, i) = i + 1;
  for (int start = length / 2, end = length; end > 1;) {
    int moving;
    if (start > 0) {
      moving = (int)GF_CELL(positions, --start);
    } else {
      moving = (int)GF_CELL(positions, --end);
      GF_CELL(positions, end) = GF_CELL(positions, 0);
    }
    const real key = GF_KEY(moving);
    int hole = start;
    for (int child = 2 * hole + 1; child < end; child = 2 * hole + 1) {
      int larger = (int)GF_CELL(positions, child);
      const int other = child + 1 < end ? (int)GF_CELL(positions, child + 1) : larger;
      if (gf_comes_before(GF_KEY(larger), larger, GF_KEY(other), other)) {
        larger = other;
        ++child;
      }
      if (!gf_comes_before(key, moving, GF_KEY(larger), larger)) break;
      GF_CELL(positions, hole) = larger;
      hole = child;
    }
    GF_CELL(positions, hole) = moving;
  }
}
