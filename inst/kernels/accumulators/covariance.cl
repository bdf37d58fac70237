// Comoments of a run of any length. The shift moves to the mean whenever the count has doubled, so
// an outlier in the first pair costs no accuracy.
#include "accumulators/comoments.cl"

typedef Comoments Covariance;
#define covariance_empty comoments_empty
#define covariance_merge comoments_merge

GF_FN Covariance covariance_add(Covariance m, real a, real b) {
  m = comoments_add(m, a, b);
  const int is_power_of_two = gf_double_bits(m.count) << 12 == 0;
  if (!is_power_of_two || m.count < 32) return m;
  const real mean_x = m.shift_x + m.x / m.count;
  const real mean_y = m.shift_y + m.y / m.count;
  m = comoments_moved(m, mean_x - m.shift_x, mean_y - m.shift_y);
  m.shift_x = mean_x;
  m.shift_y = mean_y;
  return m;
}

GF_FN real covariance_pairs(Covariance m) { return m.count; }
GF_FN real covariance_xx(Covariance m) { return m.xx - m.x / m.count * m.x; }
GF_FN real covariance_yy(Covariance m) { return m.yy - m.y / m.count * m.y; }
GF_FN real covariance_xy(Covariance m) { return m.xy - m.x / m.count * m.y; }
