// For accumulators that compare values of type GF_VALUE, which is an int unless GF_FLOATING.
#include "core/fused.cl"

#if GF_FLOATING
#define GF_TOP INFINITY
#define GF_IS_MISSING(x) ((x) != (x))
#define GF_EITHER_MISSING(a, b) gf_missing(a, b)
#else
#define GF_TOP GF_INT_MAX
#define GF_IS_MISSING(x) ((x) == GF_NA_INT)
#define GF_EITHER_MISSING(a, b) min(a, b)
#endif
