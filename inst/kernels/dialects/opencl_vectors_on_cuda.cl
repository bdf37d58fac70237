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
  friend __device__ Self operator-(Self a) { GPUFUSE_EACH(-a[i]) }

  // clang-format off
  // As friends these are not templates, so a scalar operand converts to a vector.
#pragma each + - * /
  friend __device__ Self operator$0(Self a, Self b) { GPUFUSE_EACH(a[i] $0 b[i]) }
  __device__ Self& operator$0=(Self b) { return *this = *this $0 b; }
#pragma each sqrt exp log sin cos fabs floor
  friend __device__ Self $0(Self a) { GPUFUSE_EACH(::$0(a[i])) }
#pragma each pow min max fmin fmax
  friend __device__ Self $0(Self a, Self b) { GPUFUSE_EACH(::$0(a[i], b[i])) }
  // clang-format on
};

#pragma each 2 3 4
typedef GPUFUSE_VECTOR<gpufuse_uchar, $0> gpufuse_uchar$0;
typedef GPUFUSE_VECTOR<int, $0> gpufuse_int$0;
typedef GPUFUSE_VECTOR<gpufuse_uint, $0> gpufuse_uint$0;
typedef GPUFUSE_VECTOR<long, $0> gpufuse_long$0;
typedef GPUFUSE_VECTOR<float, $0> gpufuse_float$0;
typedef GPUFUSE_VECTOR<double, $0> gpufuse_double$0;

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
