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

// a / b bit for bit, where inverse_b is 1 / b.
GF_FN real gf_divide_by(real a, real b, real inverse_b) {
  real q = a * inverse_b;
  int plain_divisor = fabs(b) >= GF_DIVIDE_MIN && fabs(b) <= GF_DIVIDE_MAX;
  int in_range = fabs(a) >= GF_DIVIDE_MIN && fabs(q) >= GF_DIVIDE_MIN && fabs(q) <= GF_DIVIDE_MAX;
  if (!(plain_divisor && (in_range || a == 0))) return a / b;
  // The correction would lose the sign of a zero.
  return a == 0 ? q : gf_divide_in_range(a, b, inverse_b);
}
