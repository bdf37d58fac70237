# Reductions along a margin, with their input fused.

bench_row("scale",
  call = "`scale(X)`", data = "1e6 x 100",
  peer = "torch.compile", must = 1.4, goal = 0.9,
  size = 1e6, slow_base = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 100)),
  work = function(X) scale(X)
)

bench_row("kde",
  call = "`rowMeans(exp(-0.5 * (outer(g, x, '-') / 0.1)^2))`", data = "2048 x 1e6",
  peer = "torch.compile", must = 4.7, goal = 2.6,
  size = 1e6, slow_base = TRUE,
  inputs = function(n) list(g = (0:2047 - 1024) / 256, x = normals(n)),
  work = function(g, x) rowMeans(exp(-0.5 * (outer(g, x, "-") / 0.1)^2))
)
