// Linear filters of a series, and its lagged products. Filters add their terms in R's order.

// Neighbouring results that a work-item makes, so that each value that it reads serves them all.
#define GF_STRIP 8
#define GF_EACH_OF_STRIP(k) _Pragma("unroll") for (int k = 0; k < GF_STRIP; ++k)

// Within n of the series' ends, `i` may lie outside it.
GF_FN double value_at(const GF_GLOBAL double* x, i64 i, i64 n, int circular) {
  const i64 wrapped = i < 0 ? i + n : i >= n ? i - n : i;
  return (circular || wrapped == i) && (u64)wrapped < (u64)n ? x[wrapped] : GF_NA;
}

// With `inside`, all that is read exists. Weight j meets x[last + k - j] in sum k.
GF_FN void add_weighted(double* sums, const GF_GLOBAL double* restrict x, i64 last, i64 n,
                        const GF_GLOBAL double* restrict weights, int width, int circular,
                        int inside) {
  double window[GF_STRIP + 1];
  GF_EACH_OF_STRIP(k) window[k] = value_at(x, last + k + 1, n, circular);
#pragma unroll 8
  for (int j = 0; j < width; ++j) {
    GF_EACH_OF_STRIP(k) window[GF_STRIP - k] = window[GF_STRIP - k - 1];
    window[0] = inside ? x[last - j] : value_at(x, last - j, n, circular);
    GF_EACH_OF_STRIP(k) sums[k] += weights[j] * window[k];
  }
}

// The first weight meets the value `ahead` places on. A sum with a missing term is NA.
GF_KERNEL void moving_sums(const GF_GLOBAL double* restrict x, i64 n,
                           const GF_GLOBAL double* restrict weights, int width, int ahead,
                           int circular, GF_GLOBAL double* restrict out) {
  const i64 first = get_global_id(0) * GF_STRIP;
  if (first >= n) return;
  const i64 last = first + ahead;
  double sums[GF_STRIP];
  GF_EACH_OF_STRIP(k) sums[k] = 0;
  if (last >= width && last < n) {
    add_weighted(sums, x, last, n, weights, width, circular, 1);
  } else {
    add_weighted(sums, x, last, n, weights, width, circular, 0);
  }
  GF_EACH_OF_STRIP(k) {
    for (int j = 0; sums[k] != sums[k] && j < width; ++j) {
      const double value = value_at(x, last + k - j, n, circular);
      if (value != value) {
        sums[k] = GF_NA;
        break;
      }
    }
    if (first + k < n) out[first + k] = sums[k];
  }
}

// Sums of later[i + lag] * earlier[i]. `parts` work-items share each run of 2 * GF_STRIP lags, and
// `partials` has a row for each of them and a column for each lag.
GF_KERNEL void lagged_products(const GF_GLOBAL double* restrict later,
                               const GF_GLOBAL double* restrict earlier, i64 n, i64 lags, i64 parts,
                               GF_GLOBAL double* restrict partials) {
  // Runs vary fastest, so that work-groups which run together read the same values.
  const i64 runs = (lags - 1) / (2 * GF_STRIP) + 1;
  const i64 lag = get_group_id(0) % runs * (2 * GF_STRIP);
  const i64 part = get_group_id(0) / runs * GF_GROUP + get_local_id(0);
  double sums[2 * GF_STRIP];
  GF_EACH_OF_STRIP(k) sums[k] = sums[k + GF_STRIP] = 0;
  for (i64 i = part * GF_STRIP; i + lag < n; i += parts * GF_STRIP) {
    double window[3 * GF_STRIP];
#pragma unroll
    for (int k = 0; k < 3 * GF_STRIP; ++k) window[k] = i + lag + k < n ? later[i + lag + k] : 0;
    GF_EACH_OF_STRIP(j) {
      const double value = i + j < n ? earlier[i + j] : 0;
#pragma unroll
      for (int k = 0; k < 2 * GF_STRIP; ++k) sums[k] = fma(value, window[j + k], sums[k]);
    }
  }
#pragma unroll
  for (int k = 0; k < 2 * GF_STRIP; ++k) {
    if (lag + k < lags) partials[part + (lag + k) * parts] = sums[k];
  }
}
