// What C's and CUDA's headers declare, in text that both languages accept.

typedef unsigned char gpufuse_uchar, gpufuse_uint8_t;
typedef unsigned short gpufuse_ushort, gpufuse_uint16_t;
typedef unsigned int gpufuse_uint, gpufuse_uint32_t;
typedef unsigned long gpufuse_ulong, gpufuse_uint64_t;
typedef signed char gpufuse_int8_t;
typedef short gpufuse_int16_t;
typedef int gpufuse_int32_t;
typedef long gpufuse_int64_t;

#ifdef __CUDACC__
#define gpufuse_INFINITY __int_as_float(0x7f800000)
#define gpufuse_NAN __int_as_float(0x7fc00000)
#else
#define gpufuse_INFINITY INFINITY
#define gpufuse_NAN NAN
#endif

#define gpufuse_NULL 0
#define gpufuse_HUGE_VALF gpufuse_INFINITY
#define gpufuse_CUDART_INF_F gpufuse_HUGE_VALF
#define gpufuse_HUGE_VAL ((double)gpufuse_INFINITY)
#define gpufuse_CUDART_INF gpufuse_HUGE_VAL
#define gpufuse_CUDART_NAN_F gpufuse_NAN
#define gpufuse_CUDART_NAN ((double)gpufuse_NAN)
#define gpufuse_CHAR_BIT 8
#define gpufuse_UCHAR_MAX 255
#define gpufuse_SHRT_MAX 32767
#define gpufuse_SHRT_MIN (-32768)
#define gpufuse_USHRT_MAX 65535
#define gpufuse_INT_MAX 2147483647
#define gpufuse_INT32_MAX gpufuse_INT_MAX
#define gpufuse_INT_MIN (-2147483647 - 1)
#define gpufuse_INT32_MIN gpufuse_INT_MIN
#define gpufuse_UINT_MAX 4294967295U
#define gpufuse_UINT32_MAX gpufuse_UINT_MAX
#define gpufuse_LONG_MAX 9223372036854775807L
#define gpufuse_LLONG_MAX gpufuse_LONG_MAX
#define gpufuse_INT64_MAX gpufuse_LONG_MAX
#define gpufuse_LONG_MIN (-9223372036854775807L - 1)
#define gpufuse_LLONG_MIN gpufuse_LONG_MIN
#define gpufuse_INT64_MIN gpufuse_LONG_MIN
#define gpufuse_ULONG_MAX 18446744073709551615UL
#define gpufuse_ULLONG_MAX gpufuse_ULONG_MAX
#define gpufuse_UINT64_MAX gpufuse_ULONG_MAX
#define gpufuse_FLT_MAX 0x1.fffffep127f
#define gpufuse_FLT_MIN 0x1p-126f
#define gpufuse_FLT_EPSILON 0x1p-23f
#define gpufuse_DBL_MAX 0x1.fffffffffffffp1023
#define gpufuse_DBL_MIN 0x1p-1022
#define gpufuse_DBL_EPSILON 0x1p-52

#define gpufuse_M_E 2.718281828459045
#define gpufuse_M_LOG2E 1.4426950408889634
#define gpufuse_M_LOG10E 0.4342944819032518
#define gpufuse_M_LN2 0.6931471805599453
#define gpufuse_M_LN10 2.302585092994046
#define gpufuse_M_PI 3.141592653589793
#define gpufuse_M_PI_2 1.5707963267948966
#define gpufuse_M_PI_4 0.7853981633974483
#define gpufuse_M_1_PI 0.3183098861837907
#define gpufuse_M_2_PI 0.6366197723675814
#define gpufuse_M_2_SQRTPI 1.1283791670955126
#define gpufuse_M_SQRT2 1.4142135623730951
#define gpufuse_M_SQRT1_2 0.7071067811865476
#define gpufuse_CUDART_PI gpufuse_M_PI
#define GPUFUSE_PASTE_F(digits) digits##f
#define GPUFUSE_FLOAT(constant) GPUFUSE_PASTE_F(constant)
#pragma each M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2
#pragma each M_SQRT1_2 CUDART_PI
#define gpufuse_$0_F GPUFUSE_FLOAT(gpufuse_$0)
