// The fast path: an expression with no branch for rare cases, such as an overflow in exp().
//
// A function with a rare case takes `int* fast`, for which the operation table passes GF_FAST.
// If that is null, the function handles the case. Otherwise it is on the fast path: it has no
// branch, and on a rare case it clears *fast and returns anything. A kernel runs the fast path for
// several elements at once, so the compiler can interleave them, and repeats them if one was rare.

#define GF_FAST 0

// Whether to take the branch for the rare case.
GF_FN int gf_is_rare(int ordinary, int* fast) {
  if (fast == 0) return !ordinary;
  *fast &= ordinary;
  return 0;
}

// The first 32 bits of x, read as a float, which a GPU compares without its double-precision unit.
// They are ordered as x is, except that they are NaN from 2^1017 on.
#if GF_FP64
GF_FN float gf_leading(real x) { return gf_bits_float((u32)(gf_double_bits(x) >> 32)); }
#else
GF_FN float gf_leading(real x) { return x; }
#endif

// |x| < bound, for a bound of at most 20 significant bits between 2^-1000 and 2^1000.
GF_FN int gf_is_within(real x, real bound) { return fabs(gf_leading(x)) < gf_leading(bound); }
