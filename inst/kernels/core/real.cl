// `real` is the widest floating type of the device. NA is a NaN whose low word is 1954; a float
// has no room for that, so there NA and NaN are one value.
#if GF_FP64
typedef double real;
#define GF_EPSILON 0x1p-52
#define GF_REAL_MIN 0x1p-1022
#define GF_REAL_MAX 0x1.fffffffffffffp1023
#define GF_NA gf_bits_double(0x7ff80000000007a2UL)
GF_FN int gf_is_na(real x) { return x != x && (u32)gf_double_bits(x) == 1954; }
#else
typedef float real;
#define GF_EPSILON 0x1p-23f
#define GF_REAL_MIN 0x1p-126f
#define GF_REAL_MAX 0x1.fffffep127f
#define GF_NA GF_NAN
GF_FN int gf_is_na(real x) { return x != x; }
#endif

#define GF_INF ((real)INFINITY)
#define GF_NAN ((real)NAN)
