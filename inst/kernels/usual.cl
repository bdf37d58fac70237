// Keeping rare cases out of the way of the usual ones.
//
// A function with a rare case takes `int* usual`, for which the operation table passes GF_USUAL.
// If that is null, the function handles the case. Otherwise the call is an attempt: it has no
// branch, and on a rare case it clears *usual and returns anything. A kernel attempts several
// elements at once, which lets the compiler interleave them, and repeats them if one was rare.

#define GF_USUAL 0

// Whether to take the branch for the rare case.
GF_FN int gf_is_rare(int ordinary, int* usual) {
  if (usual == 0) return !ordinary;
  *usual &= ordinary;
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
