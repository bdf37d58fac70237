// Giving each point its cluster. Clusters count from 1, and the centre of an empty one is NaN.
#include "geometry/screen.cl"

#define GF_PROBLEM                                                                         \
  const GF_GLOBAL double *restrict x, const GF_GLOBAL float4 *restrict packed_x, i64 rows, \
      int cols, const GF_GLOBAL double *restrict centres,                                  \
      const GF_GLOBAL float4 *restrict packed_centres, int k,                              \
      const GF_GLOBAL double *restrict factors, const GF_GLOBAL int *restrict before,      \
      GF_GLOBAL int *restrict after, GF_GLOBAL int *restrict any_moved

// By Hartigan's rule a squared distance is multiplied by what leaving the point's own cluster
// saves, or joining another costs. `factors` has that pair for each cluster.
#define GF_FACTOR(cluster, own) factors[2 * (min(cluster, k) - 1) + ((cluster) != (own))]

// Floats decide where the best cluster wins by more than their error. Of equals the first wins.
GF_KERNEL void assign(GF_PROBLEM) {
  const i64 item = get_global_id(0);
  if (GF_OWN * item >= rows) return;
  const GF_GLOBAL float4* own = own_points(packed_x, item, cols);
  float norms[GF_OWN], best[GF_OWN], second[GF_OWN];
  int was[GF_OWN], chosen[GF_OWN];
  own_norms(own, cols, norms);
  GF_EACH_OWN {
    was[u] = chosen[u] = before[min(GF_OWN * item + u, rows - 1)];
    best[u] = second[u] = INFINITY;
  }

  for (int tile = 0; tile * GF_TILE < k; ++tile) {
    float squares[GF_OWN][GF_TILE];
    screen_tile(own, packed_centres, tile, cols, squares);
    GF_EACH_OTHER GF_EACH_OWN {
      const int cluster = tile * GF_TILE + v + 1;
      const float cost = squares[u][v] * (GF_HARTIGAN ? (float)GF_FACTOR(cluster, was[u]) : 1);
      const int wins = cost < best[u];
      second[u] = wins ? best[u] : cost < second[u] ? cost : second[u];
      best[u] = wins ? cost : best[u];
      chosen[u] = wins ? cluster : chosen[u];
    }
  }

  int moved = 0;
  GF_EACH_OWN {
    const i64 row = GF_OWN * item + u;
    if (row >= rows) continue;
    const float reach = widened(widened(sqrt(best[u]), norms[u], cols), norms[u], cols);
    if (!(reach * reach < second[u])) {
      double least = GF_INF;
      for (int cluster = 1; cluster <= k; ++cluster) {
        const double cost = squared_distance(x + row, rows, centres + cluster - 1, k, cols) *
                            (GF_HARTIGAN ? GF_FACTOR(cluster, was[u]) : 1);
        if (cost < least) chosen[u] = cluster;
        if (cost < least) least = cost;
      }
    }
    after[row] = chosen[u];
    moved |= chosen[u] != was[u];
  }
  if (moved && *any_moved == 0) atomic_or(any_moved, 1);
}

GF_KERNEL void own_squares(const GF_GLOBAL double* restrict x, i64 rows, int cols,
                           const GF_GLOBAL double* restrict centres, int k,
                           const GF_GLOBAL int* restrict clusters, GF_GLOBAL double* restrict out) {
  const i64 row = get_global_id(0);
  if (row < rows) out[row] = squared_distance(x + row, rows, centres + clusters[row] - 1, k, cols);
}
