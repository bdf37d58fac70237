// The segment nearest to each point, from a packed Hilbert tree (Kamel and Faloutsos, 1993).
//
// Long segments are cut into pieces, and the leaves are the pieces' boxes in the curve's order.
// The tree is a heap: node k has the children 2k and 2k + 1, and the leaves start at `leaves`.
// Pieces only guide the search. A distance is always to the whole segment.
#include "core/work-group.cl"

// Two corners of a box, or the ends of a segment.
typedef struct {
  double2 a;
  double2 b;
} Span;

#define CURVE_BITS 26
// Relative room for rounding, so that no box hides a segment that wins or ties.
#define SLACK 0x1p-46

#define CURVE_PARAMS double centre_x, double centre_y, double radius, double cells_per_unit
#define CURVE_ARGS centre_x, centre_y, radius, cells_per_unit

// The place along a Hilbert curve through a square. Beyond `radius` of its centre distances count
// by their logarithm, so that far segments leave most cells to the others.
GF_FN double curve_key(double px, double py, CURVE_PARAMS) {
  const double far = fmax(fabs(px - centre_x), fabs(py - centre_y));
  if (far > radius) cells_per_unit *= (1 + log(far / radius)) * (radius / far);
  const double middle = 1 << (CURVE_BITS - 1);
  u32 x = (u32)fmin(fmax(middle + (px - centre_x) * cells_per_unit, 0.0), 2 * middle - 1);
  u32 y = (u32)fmin(fmax(middle + (py - centre_y) * cells_per_unit, 0.0), 2 * middle - 1);
  u64 key = 0;
  for (int bit = CURVE_BITS - 1; bit >= 0; --bit) {
    const u32 right = x >> bit & 1;
    const u32 upper = y >> bit & 1;
    key = key << 2 | (3 * right ^ upper);
    const u32 turn = upper ? 0 : x ^ y ^ (0 - right);
    x ^= turn;
    y ^= turn;
  }
  return (double)key;
}

// The lower end comes first, so that a segment ties exactly with its reverse.
GF_FN Span read_segment(GF_GLOBAL const double* segments, i64 count, i64 i) {
  const double x1 = segments[i], y1 = segments[i + count];
  const double x2 = segments[i + 2 * count], y2 = segments[i + 3 * count];
  const int reversed = x2 < x1 || (x2 == x1 && y2 < y1);
  Span s;
  s.a.x = reversed ? x2 : x1;
  s.a.y = reversed ? y2 : y1;
  s.b.x = reversed ? x1 : x2;
  s.b.y = reversed ? y1 : y2;
  return s;
}

GF_KERNEL void count_pieces(GF_GLOBAL const double* segments, i64 count, double piece_length,
                            double longest, GF_GLOBAL i64* pieces) {
  const i64 i = get_global_id(0);
  if (i >= count) return;
  const Span s = read_segment(segments, count, i);
  pieces[i] = 1 + (i64)(fmin(s.b.x - s.a.x + fabs(s.b.y - s.a.y), longest) / piece_length);
}

// `ends` holds the running sum of the numbers of pieces.
GF_KERNEL void cut_pieces(GF_GLOBAL const double* segments, i64 count, GF_GLOBAL const i64* ends,
                          i64 pieces, CURVE_PARAMS, GF_GLOBAL Span* boxes, GF_GLOBAL int* owners,
                          GF_GLOBAL double* keys) {
  const i64 piece = get_global_id(0);
  if (piece >= pieces) return;
  i64 owner = 0;
  for (i64 span = count; span > 1; span -= span / 2) {
    if (ends[owner + span / 2 - 1] <= piece) owner += span / 2;
  }
  const i64 first = owner > 0 ? ends[owner - 1] : 0;
  const double from = (double)(piece - first) / (double)(ends[owner] - first);
  const double to = (double)(piece - first + 1) / (double)(ends[owner] - first);
  const Span s = read_segment(segments, count, owner);
  const double dx = s.b.x - s.a.x, dy = s.b.y - s.a.y;
  const double margin = SLACK * (fabs(s.a.x) + fabs(s.a.y) + fabs(s.b.x) + fabs(s.b.y));
  Span box;
  box.a.x = s.a.x + from * dx - margin;
  box.b.x = s.a.x + to * dx + margin;
  box.a.y = s.a.y + fmin(from * dy, to * dy) - margin;
  box.b.y = s.a.y + fmax(from * dy, to * dy) + margin;
  boxes[piece] = box;
  owners[piece] = (int)owner;
  keys[piece] = curve_key((box.a.x + box.b.x) / 2, (box.a.y + box.b.y) / 2, CURVE_ARGS);
}

// Leaves past the last piece get an empty box, which is infinitely far from every point.
GF_KERNEL void place_leaves(GF_GLOBAL const double* segments, i64 count, GF_GLOBAL const i64* order,
                            i64 pieces, i64 leaves, GF_GLOBAL const Span* boxes,
                            GF_GLOBAL const int* owners, GF_GLOBAL const double* keys,
                            GF_GLOBAL Span* tree, GF_GLOBAL Span* leaf_segments,
                            GF_GLOBAL int* leaf_owners, GF_GLOBAL double* leaf_keys) {
  const i64 leaf = get_global_id(0);
  if (leaf >= leaves) return;
  Span box;
  box.a.x = box.a.y = GF_INF;
  box.b.x = box.b.y = -GF_INF;
  if (leaf < pieces) {
    const i64 piece = order[leaf];
    box = boxes[piece];
    leaf_segments[leaf] = read_segment(segments, count, owners[piece]);
    leaf_owners[leaf] = owners[piece];
    leaf_keys[leaf] = keys[piece];
  }
  tree[leaves + leaf] = box;
}

// Fills the level that has `width` nodes.
GF_KERNEL void join_boxes(GF_GLOBAL Span* tree, i64 width) {
  const i64 node = width + get_global_id(0);
  if (node >= 2 * width) return;
  Span box = tree[2 * node];
  const Span other = tree[2 * node + 1];
  box.a.x = fmin(box.a.x, other.a.x);
  box.a.y = fmin(box.a.y, other.a.y);
  box.b.x = fmax(box.b.x, other.b.x);
  box.b.y = fmax(box.b.y, other.b.y);
  tree[node] = box;
}

GF_FN double squared_gap(Span box, double x, double y, double zoom) {
  const double dx = x < box.a.x ? box.a.x - x : x > box.b.x ? x - box.b.x : 0;
  const double dy = y < box.a.y ? box.a.y - y : y > box.b.y ? y - box.b.y : 0;
  return (dx * zoom) * (dx * zoom) + (dy * zoom) * (dy * zoom);
}

typedef struct {
  double squared;
  double x;
  double y;
} Foot;

// Only differences of coordinates are multiplied, so a far origin costs no digits. Segments that
// are nearest at a shared end get the same bits. Keep in step with feet() in R/spatial-nearest.R.
GF_FN Foot foot_on(Span s, double x, double y, double zoom) {
  const double dx = (s.b.x - s.a.x) * zoom, dy = (s.b.y - s.a.y) * zoom;
  const double ux = (x - s.a.x) * zoom, uy = (y - s.a.y) * zoom;
  const double along = ux * dx + uy * dy;
  const double whole = dx * dx + dy * dy;
  Foot foot;
  if (along > 0 && along < whole) {
    const double across = ux * dy - uy * dx;
    foot.squared = across * across / whole;
    foot.x = s.a.x + along / whole * (s.b.x - s.a.x);
    foot.y = s.a.y + along / whole * (s.b.y - s.a.y);
  } else {
    foot.x = along > 0 ? s.b.x : s.a.x;
    foot.y = along > 0 ? s.b.y : s.a.y;
    const double vx = (x - foot.x) * zoom, vy = (y - foot.y) * zoom;
    foot.squared = vx * vx + vy * vy;
  }
  return foot;
}

// The search starts at the point's neighbour on the curve, which gives a tight bound at once, and
// climbs from there. Bit k of `pending` says that the sibling k levels up is still to be seen.
GF_KERNEL void find_nearest(
    GF_GLOBAL const double* restrict xs, GF_GLOBAL const double* restrict ys, i64 points,
    double max_distance, double largest, double extent, CURVE_PARAMS, u32 pieces, u32 leaves,
    GF_GLOBAL const Span* restrict tree, GF_GLOBAL const Span* restrict leaf_segments,
    GF_GLOBAL const int* restrict leaf_owners, GF_GLOBAL const double* restrict leaf_keys,
    GF_GLOBAL int* restrict out_segment, GF_GLOBAL double* restrict out_distance,
    GF_GLOBAL double* restrict out_x, GF_GLOBAL double* restrict out_y) {
  const i64 i = get_global_id(0);
  if (i >= points) return;
  const double x = xs[i], y = ys[i];
  const double key = curve_key(x, y, CURVE_ARGS);
  u32 best_leaf = 0;
  for (u32 span = pieces; span > 1; span -= span / 2) {
    if (leaf_keys[best_leaf + span / 2] <= key) best_leaf += span / 2;
  }

  const int valid = fabs(x) <= largest && fabs(y) <= largest;
  // Lengths are measured in a unit that keeps their fourth powers far from underflow. It is a power
  // of two, so it changes no bits.
  const double size = fmax(fmax(valid ? fmax(fabs(x), fabs(y)) : 1, extent), 0x1p-750);
  const double zoom = ldexp(1.0, 248 - ilogb(size));
  u32 node = leaves + best_leaf;
  u32 pending = valid ? leaves - 1 : 0;
  double best = GF_INF;
  double bound = fmin((max_distance * zoom) * (max_distance * zoom) * (1 + SLACK), GF_REAL_MAX);
  for (int open = valid; open;) {
    while (open && node < leaves) {
      const double first = squared_gap(tree[2 * node], x, y, zoom);
      const double second = squared_gap(tree[2 * node + 1], x, y, zoom);
      open = first <= bound || second <= bound;
      if (open) {
        node = 2 * node + (second < first);
        pending = 2 * pending + (first <= bound && second <= bound);
      }
    }
    if (open) {
      const u32 leaf = node - leaves;
      const double squared = foot_on(leaf_segments[leaf], x, y, zoom).squared;
      if (squared < best || (squared == best && leaf_owners[leaf] < leaf_owners[best_leaf])) {
        best = squared;
        best_leaf = leaf;
        bound = fmin(bound, best * (1 + SLACK));
      }
    }
    for (open = 0; !open && pending != 0;) {
      const int up = lowest_bit(pending);
      node = node >> up ^ 1;
      pending = pending >> up ^ 1;
      open = squared_gap(tree[node], x, y, zoom) <= bound;
    }
  }

  const Foot foot = foot_on(leaf_segments[best_leaf], x, y, zoom);
  const double distance = sqrt(best) / zoom;
  const int found = valid && distance <= max_distance && best < GF_INF;
  out_segment[i] = found ? leaf_owners[best_leaf] + 1 : GF_NA_INT;
  out_distance[i] = found ? distance : GF_NA;
  out_x[i] = found ? foot.x : GF_NA;
  out_y[i] = found ? foot.y : GF_NA;
}
