// order() inside a compiled function.
#include "translate/lanes.cl"

// Missing values come last, and ties keep their positions' order.
GF_FN int gf_comes_before(real a, int i, real b, int j) {
  return a < b || (a == a && b != b) || ((a == b || (a != a && b != b)) && i < j);
}

// The elements that a work-item of a team merges after one search for its place.
#define GF_MERGE_STRETCH 8

typedef struct {
  Span keys;
  Span positions;
} Sorting;

// Writes the elements from `at` up to `end` of a pass that merges sorted runs of `width` in pairs.
GF_FN void gf_merge_runs(Call* call, Sorting from, Sorting to, int length, int width, int at,
                         int end) {
#define GF_OVERTAKES(right, left)                               \
  gf_comes_before(gf_bits_double(GF_CELL(from.keys, right)), 1, \
                  gf_bits_double(GF_CELL(from.keys, left)), 0)
  while (at < end) {
    const int start = at & -(2 * width);
    const int middle = min(start + width, length);
    const int stop = min(middle + width, length);
    // Bisects for how far the left run has been used (Odeh and others 2012, Merge path).
    int left = max(start, at - (stop - middle));
    for (int last = min(at, middle); left < last;) {
      const int trial = (left + last) / 2;
      if (GF_OVERTAKES(middle + at - trial - 1, trial)) {
        last = trial;
      } else {
        left = trial + 1;
      }
    }
    for (int right = middle + at - left; at < min(end, stop); ++at) {
      const int is_right = left == middle || (right < stop && GF_OVERTAKES(right, left));
      const int taken = is_right ? right++ : left++;
      GF_CELL(to.keys, at) = GF_CELL(from.keys, taken);
      GF_CELL(to.positions, at) = GF_CELL(from.positions, taken);
    }
  }
}

// Merge sort of the keys and their positions. The spans may trade places with the spare ones.
GF_TEAM_FN void gf_order(Call* call, Span* keys, Span* positions, Span* spare_keys,
                         Span* spare_positions, int length) {
  const int stretch = GF_TEAM ? GF_MERGE_STRETCH : length;
  for (int width = 1; width < length; width *= 2) {
    const Sorting from = {*keys, *positions}, to = {*spare_keys, *spare_positions};
    for (int at = GF_LANE * stretch; at < length; at += GF_LANES * stretch) {
      gf_merge_runs(call, from, to, length, width, at, min(at + stretch, length));
    }
    GF_TEAM_BARRIER;
    *keys = to.keys, *positions = to.positions;
    *spare_keys = from.keys, *spare_positions = from.positions;
  }
}
