// The steps of Canny's (1986) edge detector that follow the blur.

// Squared gradients within this ratio tie, so that rounding does not decide on which side of a
// symmetric step the edge lies.
#define TIE ((real)(GF_FP64 ? 0x1p-30f : 0x1p-14f))
#define TAN_22_5 ((real)0.41421356f)

typedef struct {
  real down;
  real right;
} Gradient;

// The border is replicated. Differences come first, so a flat area gives exactly zero.
GF_FN Gradient sobel(GF_GLOBAL const real* image, int rows, int cols, int i, int j) {
  GF_GLOBAL const real* centre = image + (i + j * rows);
  const int n = i > 0 ? -1 : 0;
  const int s = i < rows - 1 ? 1 : 0;
  const int w = j > 0 ? -rows : 0;
  const int e = j < cols - 1 ? rows : 0;
  const real falling = centre[s + e] - centre[n + w];
  const real rising = centre[n + e] - centre[s + w];
  Gradient g;
  g.down = falling - rising + 2 * (centre[s] - centre[n]);
  g.right = falling + rising + 2 * (centre[e] - centre[w]);
  return g;
}

GF_FN real squared_gradient(GF_GLOBAL const real* image, int rows, int cols, int i, int j) {
  if (i < 0 || i >= rows || j < 0 || j >= cols) return 0;
  const Gradient g = sobel(image, rows, cols, i, j);
  return g.down * g.down + g.right * g.right;
}

// The gradient's magnitude, negated unless it is a maximum along the gradient's direction.
GF_KERNEL void find_ridges(GF_GLOBAL const real* restrict image, int rows, int cols,
                           GF_GLOBAL real* restrict strength) {
  const u32 p = get_global_id(0);
  if (p >= (u32)(rows * cols)) return;
  const int i = p % rows, j = p / rows;
  const Gradient g = sobel(image, rows, cols, i, j);
  const int di = fabs(g.down) >= TAN_22_5 * fabs(g.right);
  const int turn = di && (g.down < 0) != (g.right < 0) ? -1 : 1;
  const int dj = fabs(g.right) >= TAN_22_5 * fabs(g.down) ? turn : 0;
  const real own = g.down * g.down + g.right * g.right;
  const real before = squared_gradient(image, rows, cols, i - di, j - dj);
  const real after = squared_gradient(image, rows, cols, i + di, j + dj);
  strength[p] = own > before * (1 + TIE) && own >= after * (1 - TIE) ? sqrt(own) : -sqrt(own);
}

// Hysteresis is a union-find over the weak pixels (Jaiganesh and Burtscher, 2018), so three
// launches follow an edge of any length. A parent precedes its child, and STRONG is the root of
// every set that touches a strong pixel.
#define STRONG (-1)
#define NO_EDGE (-2)

GF_KERNEL void classify(GF_GLOBAL const real* restrict strength, GF_GLOBAL int* restrict parents,
                        int rows, int cols, real low, real high) {
  const u32 p = get_global_id(0);
  if (p >= (u32)(rows * cols)) return;
  parents[p] = strength[p] > high ? STRONG : strength[p] > low ? (int)p : NO_EDGE;
}

// Shortens the path as it goes. Whichever of two racing writes wins, it names an ancestor.
GF_FN int root_of(volatile GF_GLOBAL int* parents, int p) {
  int child = STRONG;
  while (p != STRONG) {
    const int parent = parents[p];
    if (parent == p) break;
    if (child != STRONG) parents[child] = parent;
    child = p;
    p = parent;
  }
  return p;
}

GF_FN void unite(GF_GLOBAL int* parents, int a, int b) {
  for (;;) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    if (a == b) return;
    const int later = max(a, b);
    b = min(a, b);
    a = atomic_cmpxchg(parents + later, later, b);
    if (a == later) return;
  }
}

GF_KERNEL void link_weak(GF_GLOBAL const real* restrict strength, GF_GLOBAL int* parents, int rows,
                         int cols, real low, real high) {
  const u32 p = get_global_id(0);
  if (p >= (u32)(rows * cols) || strength[p] <= low || strength[p] > high) return;
  const int i = p % rows, j = p / rows;
  for (int col = max(j - 1, 0); col <= min(j + 1, cols - 1); ++col) {
    for (int row = max(i - 1, 0); row <= min(i + 1, rows - 1); ++row) {
      const int q = row + col * rows;
      const int parent = parents[q];
      if (parent == STRONG || (parent != NO_EDGE && q < (int)p)) unite(parents, p, parent);
    }
  }
}

GF_KERNEL void mark_edges(GF_GLOBAL int* parents, u32 pixels, GF_GLOBAL int* restrict edges) {
  const u32 p = get_global_id(0);
  if (p < pixels) edges[p] = parents[p] != NO_EDGE && root_of(parents, p) == STRONG;
}
