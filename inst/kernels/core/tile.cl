// Reading a stretch of a flat expression, GF_UNROLL elements to a work-item at a time.

// Runs `body` for each k below `items`, where `at` is the item's k-th place in the tile, `inside`
// says whether that is below `count`, and `values` are those at first + at if so. The tile's first
// element stands in for those outside, so that no load is in a branch.
#define GF_READ_TILE(first, count, items, body)                                             \
  GF_TILE_LOOP for (int batch = 0; batch < (items); batch += GF_UNROLL) {                   \
    Inputs inputs[GF_UNROLL];                                                               \
    _Pragma("unroll") for (int u = 0; u < GF_UNROLL; ++u) {                                 \
      const int at = (batch + u) * GF_GROUP + (int)get_local_id(0);                         \
      inputs[u] = gf_fetch(GF_ARGS, (first) + (at < (count) ? at : 0), 0);                  \
    }                                                                                       \
    _Pragma("unroll") for (int u = 0; u < GF_UNROLL; ++u) {                                 \
      const int k = batch + u;                                                              \
      const int at = k * GF_GROUP + (int)get_local_id(0);                                   \
      const int inside = at < (count);                                                      \
      const Values values = gf_compute(GF_ARGS, inputs[u], (first) + (inside ? at : 0), 0); \
      body                                                                                  \
    }                                                                                       \
  }
#define GF_TILE_LOOP _Pragma("unroll 1")
