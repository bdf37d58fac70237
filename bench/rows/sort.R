# Scans, sorting and selection.

unsorted <- function(n) list(x = normals(n))

bench_row("cumsum",
  must = 1, goal = 0.62, size = 1e8, inputs = unsorted,
  work = function(x) cumsum(x)
)

bench_row("sort",
  must = 12, goal = 3.5, size = 1e8, inputs = unsorted, slow_base = TRUE,
  work = function(x) sort(x)
)

# PyTorch's median is the lower middle value, so answers are compared on the scale of the data.
bench_row("median",
  must = 3.6, goal = 1, size = 1e8, inputs = unsorted,
  work = function(x) median(x),
  answer = function(middle) 1 + middle, tolerance = 1e-4
)
