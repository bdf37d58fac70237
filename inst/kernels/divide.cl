// Division by a value whose reciprocal is known, in three operations, correctly rounded
// (Brisebarre, Muller and Raina 2004, IEEE Transactions on Computers 53, algorithm 1).

// Between these bounds a reciprocal is normal and the remainder of a division is exact.
#if GF_FP64
#define GF_DIVIDE_MIN 0x1p-960
#define GF_DIVIDE_MAX 0x1p960
#else
#define GF_DIVIDE_MIN 0x1p-100f
#define GF_DIVIDE_MAX 0x1p100f
#endif

// a / b, provided that a, b and the quotient are within the bounds.
GF_FN real gf_divide_in_range(real a, real b, real inverse_b) {
  real q = a * inverse_b;
  return fma(fma(-b, q, a), inverse_b, q);
}

// Whether x is within the square roots of the bounds. Integers spare the floating-point unit.
GF_FN int gf_is_moderate(real x) {
#if GF_FP64
  return (u32)(gf_double_bits(x) >> 32) * 2 - (1023u - 480) * 0x200000 < 960u * 0x200000;
#else
  return gf_float_bits(x) * 2 - (127u - 50) * 0x1000000 < 100u * 0x1000000;
#endif
}

// a / b bit for bit, where inverse_b is 1 / b.
GF_FN real gf_divide_by(real a, real b, real inverse_b) {
  if (gf_is_moderate(b) & gf_is_moderate(a)) return gf_divide_in_range(a, b, inverse_b);
  // Zeros are common, and the correction would lose their sign.
  return a == 0 && gf_is_moderate(b) ? a * inverse_b : a / b;
}
