# Reductions along a margin, with their input fused.

bench_row("scale",
  must = 1.4, goal = 0.95, size = 1e6,
  inputs = function(n) list(X = normal_matrix(n, 100)),
  work = function(X) scale(X)
)

bench_row("kde",
  must = 8, goal = 3.5, size = 1e6, slow_base = TRUE,
  inputs = function(n) list(g = (0:2047 - 1024) / 256, x = normals(n)),
  work = function(g, x) rowMeans(exp(-0.5 * (outer(g, x, "-") / 0.1)^2))
)
