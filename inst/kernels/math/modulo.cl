// R's %% and %/%: the remainder has the divisor's sign.
#include "core/fused.cl"

// Beyond this a quotient has no fractional bits.
#define GF_WHOLE (1 / GF_EPSILON)

// x / y may have rounded up to a whole number, so its floor can be one too large.
GF_FN real gf_floor_quotient(real x, real y) {
  const real q = floor(x / y);
  const real rest = q == 0 ? x : fma(-q, y, x);
  return rest != 0 && (rest < 0) != (y < 0) ? q - 1 : q;
}

GF_FN real gf_quotient(real x, real y) {
  if (x != x || y != y) return gf_missing(x, y);
  const real q = x / y;
  return fabs(q) < GF_WHOLE ? gf_floor_quotient(x, y) : q;
}

GF_CALLED_FN real gf_far_modulo(real x, real y) {
  if (y == 0) return GF_NAN;
  if (x != x || y != y) return gf_missing(x, y);
  const real rest = fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest + 0;
}

GF_FN real gf_modulo(real x, real y) {
  if (!(fabs(x) < fabs(y) * GF_WHOLE && fabs(y) < GF_WHOLE)) return gf_far_modulo(x, y);
  // R works in long double, where an x this small vanishes beside y and leaves no remainder.
  if (fabs(x) <= fabs(y) * 0x1p-65f && (x < 0) != (y < 0)) return 0;
  return fma(-gf_floor_quotient(x, y), y, x) + 0;
}

GF_FN int gf_integer_quotient(int x, int y) {
  if (x == GF_NA_INT || y == GF_NA_INT || y == 0) return GF_NA_INT;
  return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

GF_FN int gf_integer_modulo(int x, int y) {
  if (x == GF_NA_INT || y == GF_NA_INT || y == 0) return GF_NA_INT;
  const int rest = x % y;
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}
