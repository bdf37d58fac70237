// OpenCL's vectors of 2 to 4 in CUDA C: components, arithmetic and geometry, but no swizzles.

template <class T, int N>
struct GPUFUSE_LANES;
template <class T>
struct alignas(2 * sizeof(T)) GPUFUSE_LANES<T, 2> {
  union {
    T x, s0;
  };
  union {
    T y, s1;
  };
};
template <class T, int N>
struct alignas(4 * sizeof(T)) GPUFUSE_LANES {
  union {
    T x, s0;
  };
  union {
    T y, s1;
  };
  union {
    T z, s2;
  };
  union {
    T w, s3;
  };
};

#define GPUFUSE_EACH(value)                                   \
  GPUFUSE_VECTOR<T, N> r;                                     \
  _Pragma("unroll") for (int i = 0; i < N; ++i) r[i] = value; \
  return r;
// As friends these are not templates, so a scalar operand converts to a vector.
#define GPUFUSE_UNARY(f) \
  friend __device__ Self f(Self a) { GPUFUSE_EACH(::f(a[i])) }
#define GPUFUSE_BINARY(f) \
  friend __device__ Self f(Self a, Self b) { GPUFUSE_EACH(::f(a[i], b[i])) }
#define GPUFUSE_OPERATOR(op, update)                                                              \
  friend __device__ Self operator op(Self a, Self b){GPUFUSE_EACH(a[i] op b[i])} __device__ Self& \
  operator update(Self b) {                                                                       \
    return *this = *this op b;                                                                    \
  }

template <class T, int N>
struct GPUFUSE_VECTOR : GPUFUSE_LANES<T, N> {
  using Self = GPUFUSE_VECTOR;
  using Lanes = GPUFUSE_LANES<T, N>;

  GPUFUSE_VECTOR() = default;
  // These are constant expressions, as the value of a __constant variable must be.
  template <class A, class B, class... Rest>
  constexpr __device__ GPUFUSE_VECTOR(A a, B b, Rest... rest)
      : Lanes{{(T)a}, {(T)b}, {(T)rest}...} {
    static_assert(2 + sizeof...(Rest) == N, "a vector literal needs a scalar for each component");
  }
  constexpr __device__ GPUFUSE_VECTOR(T all) : Lanes(repeat(all)) {}
  static constexpr __device__ Lanes repeat(T x) {
    if constexpr (N == 2) {
      return {{x}, {x}};
    } else {
      return {{x}, {x}, {x}, {x}};
    }
  }
  __device__ T& operator[](int i) { return ((T*)this)[i]; }
  friend __device__ Self operator-(Self a){GPUFUSE_EACH(-a[i])}

  // clang-format off
  GPUFUSE_OPERATOR(+, +=) GPUFUSE_OPERATOR(-, -=) GPUFUSE_OPERATOR(*, *=) GPUFUSE_OPERATOR(/, /=)
  GPUFUSE_UNARY(sqrt) GPUFUSE_UNARY(exp) GPUFUSE_UNARY(log) GPUFUSE_UNARY(sin) GPUFUSE_UNARY(cos)
  GPUFUSE_UNARY(fabs) GPUFUSE_UNARY(floor) GPUFUSE_BINARY(pow)
  GPUFUSE_BINARY(min) GPUFUSE_BINARY(max) GPUFUSE_BINARY(fmin) GPUFUSE_BINARY(fmax)
  // clang-format on
};

typedef GPUFUSE_VECTOR<gpufuse_uchar, 2> gpufuse_uchar2;
typedef GPUFUSE_VECTOR<gpufuse_uchar, 3> gpufuse_uchar3;
typedef GPUFUSE_VECTOR<gpufuse_uchar, 4> gpufuse_uchar4;
typedef GPUFUSE_VECTOR<int, 2> gpufuse_int2;
typedef GPUFUSE_VECTOR<int, 3> gpufuse_int3;
typedef GPUFUSE_VECTOR<int, 4> gpufuse_int4;
typedef GPUFUSE_VECTOR<gpufuse_uint, 2> gpufuse_uint2;
typedef GPUFUSE_VECTOR<gpufuse_uint, 3> gpufuse_uint3;
typedef GPUFUSE_VECTOR<gpufuse_uint, 4> gpufuse_uint4;
typedef GPUFUSE_VECTOR<long, 2> gpufuse_long2;
typedef GPUFUSE_VECTOR<long, 3> gpufuse_long3;
typedef GPUFUSE_VECTOR<long, 4> gpufuse_long4;
typedef GPUFUSE_VECTOR<float, 2> gpufuse_float2;
typedef GPUFUSE_VECTOR<float, 3> gpufuse_float3;
typedef GPUFUSE_VECTOR<float, 4> gpufuse_float4;
typedef GPUFUSE_VECTOR<double, 2> gpufuse_double2;
typedef GPUFUSE_VECTOR<double, 3> gpufuse_double3;
typedef GPUFUSE_VECTOR<double, 4> gpufuse_double4;

#define GPUFUSE_OF_VECTORS  \
  template <class T, int N> \
  GPUFUSE_FN
GPUFUSE_OF_VECTORS T gpufuse_dot(GPUFUSE_VECTOR<T, N> a, GPUFUSE_VECTOR<T, N> b) {
  T sum = 0;
  for (int i = 0; i < N; ++i) sum += a[i] * b[i];
  return sum;
}
GPUFUSE_OF_VECTORS auto gpufuse_cross(GPUFUSE_VECTOR<T, N> a, GPUFUSE_VECTOR<T, N> b){GPUFUSE_EACH(
    i == 3 ? 0 : a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])} GPUFUSE_GENERIC
    auto gpufuse_length(T a) {
  return sqrt(gpufuse_dot(a, a));
}
GPUFUSE_GENERIC auto gpufuse_distance(T a, T b) { return gpufuse_length(a - b); }
GPUFUSE_GENERIC T gpufuse_normalize(T a) {
  return gpufuse_length(a) == 0 ? a : a / gpufuse_length(a);
}
