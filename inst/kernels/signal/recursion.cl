// A recursive filter of order GF_ORDER, over chunks of `length` values that each start from a state
// of their own. A state is the last results, the latest first.

#define GF_BATCH 8
#define GF_EACH_LAG _Pragma("unroll") for (int j = 0; j < GF_ORDER; ++j)

// The input is zero from `n` on, and results are stored below `stored`. After each chunk's last
// state, `ends` has the greatest size of its results.
GF_KERNEL_OF(GF_ITEMS)
void recur(const GF_GLOBAL double* restrict x, i64 n, i64 stored, i64 length, i64 chunks,
           const GF_GLOBAL double* restrict weights, const GF_GLOBAL double* restrict starts,
           GF_GLOBAL double* restrict ends, GF_GLOBAL double* restrict out) {
  const i64 chunk = get_global_id(0);
  if (chunk >= chunks) return;
  double state[GF_ORDER];
  double largest = 0;
  GF_EACH_LAG state[j] = starts[chunk * GF_ORDER + j];
  for (i64 first = chunk * length; first < (chunk + 1) * length; first += GF_BATCH) {
    double values[GF_BATCH];
#pragma unroll
    for (int k = 0; k < GF_BATCH; ++k) values[k] = first + k < n ? x[first + k] : 0;
#pragma unroll
    for (int k = 0; k < GF_BATCH; ++k) {
      double sum = values[k];
      GF_EACH_LAG sum += state[j] * weights[j];
#pragma unroll
      for (int j = GF_ORDER - 1; j > 0; --j) state[j] = state[j - 1];
      state[0] = sum;
      largest = fabs(sum) > largest ? fabs(sum) : largest;
      if (first + k < stored) out[first + k] = sum;
    }
  }
  GF_EACH_LAG ends[chunk * (GF_ORDER + 1) + j] = state[j];
  ends[chunk * (GF_ORDER + 1) + GF_ORDER] = largest;
}
