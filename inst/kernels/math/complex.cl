// Complex numbers: x is the real part and y the imaginary one. Infinite operands follow Annex G of
// C99, as R's do.
#include "core/fused.cl"

#if GF_FP64
typedef double2 Complex;
#else
typedef float2 Complex;
#endif

#define GF_COMPLEX_NAN(z) ((z).x != (z).x || (z).y != (z).y)

GF_FN Complex gf_complex(real re, real im) {
  Complex z;
  z.x = re;
  z.y = im;
  return z;
}

GF_FN float2 gf_complex_float(float re, float im) {
  float2 z;
  z.x = re;
  z.y = im;
  return z;
}

GF_FN Complex gf_as_complex(real x) { return gf_complex(x, gf_is_na(x) ? x : 0); }
GF_FN float2 gf_as_complex_float(float x) { return gf_complex_float(x, x != x ? x : 0); }
GF_FN Complex gf_widen(float2 z) { return gf_complex(z.x, z.y); }
GF_FN float2 gf_narrow(Complex z) { return gf_complex_float(z.x, z.y); }

GF_FN int gf_is_nan(real x) { return x != x && !gf_is_na(x); }
GF_FN int gf_complex_is_na(Complex z) { return gf_is_na(z.x) || gf_is_na(z.y); }
GF_FN int gf_complex_is_infinite(Complex z) { return fabs(z.x) == GF_INF || fabs(z.y) == GF_INF; }
GF_FN int gf_complex_is_finite(Complex z) { return fabs(z.x) < GF_INF && fabs(z.y) < GF_INF; }

// A function of both parts, which may have lost their NA.
GF_FN real gf_complex_part(real result, real re, real im) {
  return result == result ? result : gf_missing(re, im);
}

// The direction of an infinite number, and any other with its NaN parts taken for zeros.
GF_FN Complex gf_complex_direction(Complex z) {
  if (!gf_complex_is_infinite(z)) return gf_complex(z.x == z.x ? z.x : 0, z.y == z.y ? z.y : 0);
  return gf_complex(copysign((real)(fabs(z.x) == GF_INF), z.x),
                    copysign((real)(fabs(z.y) == GF_INF), z.y));
}

GF_FN Complex gf_plain_times(Complex a, Complex b) {
  return gf_complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

GF_FN Complex gf_complex_times(Complex a, Complex b) {
  const Complex z = gf_plain_times(a, b);
  if (z.x == z.x || z.y == z.y) return z;
  if (!gf_complex_is_infinite(a) && !gf_complex_is_infinite(b)) return z;
  const Complex way = gf_plain_times(gf_complex_direction(a), gf_complex_direction(b));
  return gf_complex(GF_INF * way.x, GF_INF * way.y);
}

// Smith (1962), Algorithm 116: the divisor is never squared, so it cannot overflow.
GF_FN Complex gf_complex_over(Complex a, Complex b) {
  const int flat = fabs(b.x) >= fabs(b.y);
  const real ratio = (flat ? b.y : b.x) / (flat ? b.x : b.y);
  const real scale = flat ? b.x + b.y * ratio : b.x * ratio + b.y;
  const Complex z = gf_complex((flat ? a.x + a.y * ratio : a.x * ratio + a.y) / scale,
                               (flat ? a.y - a.x * ratio : a.y * ratio - a.x) / scale);
  if (z.x == z.x || z.y == z.y) return z;
  if (b.x == 0 && b.y == 0) {
    return gf_complex(copysign(GF_INF, b.x) * a.x, copysign(GF_INF, b.x) * a.y);
  }
  const int grows = gf_complex_is_infinite(a) && gf_complex_is_finite(b);
  if (!grows && !(gf_complex_is_infinite(b) && gf_complex_is_finite(a))) return z;
  const Complex way =
      gf_plain_times(gf_complex_direction(a), gf_complex_direction(gf_complex(b.x, -b.y)));
  return gf_complex((grows ? GF_INF : 0) * way.x, (grows ? GF_INF : 0) * way.y);
}

// Kahan (1987), "Branch cuts for complex elementary functions".
GF_FN Complex gf_complex_sqrt(Complex z) {
  if (gf_complex_is_na(z)) return gf_complex(GF_NA, GF_NA);
  if (fabs(z.y) == GF_INF) return gf_complex(GF_INF, z.y);
  if (z.x == 0 && z.y == 0) return gf_complex(0, z.y);
  // Powers of four keep the modulus finite and normal, and have exact roots.
  const real root = fmax(fabs(z.x), fabs(z.y)) > 1 ? 0.5f : 0x1p30f;
  const real x = fabs(z.x) * (root * root);
  const real large = sqrt((x + hypot(x, z.y * (root * root))) / 2) / root;
  const real small = fabs(z.y) / (2 * large);
  return z.x < 0 ? gf_complex(small, copysign(large, z.y))
                 : gf_complex(large, copysign(small, z.y));
}

GF_FN Complex gf_complex_exp(Complex z, int* flags) {
  if (gf_complex_is_na(z)) return gf_complex(GF_NA, GF_NA);
  if (z.y == 0) return gf_complex(exp(z.x), z.y);
  if (z.x == -GF_INF && !(fabs(z.y) < GF_INF)) return gf_complex(0, 0);
  if (z.x == z.x && fabs(z.y) == GF_INF) *flags |= GF_WARN_COMPLEX_EXP;
  if (z.x == GF_INF && !(fabs(z.y) < GF_INF)) return gf_complex(z.x, GF_NAN);
  // In two halves where exp(x) alone might overflow.
  const int halved = z.x > log(GF_REAL_MAX);
  const real size = exp(halved ? z.x / 2 : z.x);
  const real rest = halved ? size : 1;
  return gf_complex(size * cos(z.y) * rest, size * sin(z.y) * rest);
}

GF_FN Complex gf_complex_log(Complex z) {
  if (gf_complex_is_na(z)) return gf_complex(GF_NA, GF_NA);
  const real large = fmax(fabs(z.x), fabs(z.y));
  const real small = fmin(fabs(z.x), fabs(z.y));
  real size;
  if (!gf_complex_is_finite(z) || large == 0) {
    size = log(hypot(z.x, z.y));
  } else if (large > 0.5f && large < 2) {
    size = log1p(fma(small, small, (large - 1) * (large + 1))) / 2;
  } else {
    size = log(large) + log1p((small / large) * (small / large)) / 2;
  }
  return gf_complex(size, atan2(z.y, z.x));
}

// As ?Arithmetic has it: whole powers up to 65536 are products, so that 1i^2 is exactly -1.
GF_FN Complex gf_complex_power(Complex z, Complex power) {
  if (power.x == 0 && power.y == 0) return gf_complex(1, 0);
  if (z.x == 0 && z.y == 0) {
    return power.y == 0 ? gf_complex(pow((real)0, power.x), 0) : gf_complex(GF_NAN, GF_NAN);
  }
  if (power.y != 0 || power.x != trunc(power.x) || fabs(power.x) > 65536) {
    int unused = 0;
    return gf_complex_exp(gf_complex_times(power, gf_complex_log(z)), &unused);
  }
  int rest = (int)fabs(power.x);
  Complex result = z;
  if (rest > 1) {
    result = gf_complex(1, 0);
    for (; rest > 0; rest >>= 1, z = gf_complex_times(z, z)) {
      if (rest & 1) result = gf_complex_times(result, z);
    }
  }
  return power.x < 0 ? gf_complex_over(gf_complex(1, 0), result) : result;
}
