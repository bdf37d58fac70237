# Scans, sorting and selection.

unsorted <- function(n) list(x = normals(n))

bench_row("cumsum",
  call = "`cumsum(x)`", data = "1e8",
  peer = "torch", must = 0.75, goal = 0.6,
  size = 1e8, inputs = unsorted,
  work = function(x) cumsum(x)
)

bench_row("sort",
  call = "`sort(x)`", data = "1e8",
  peer = "cupy", must = 3.6, goal = 2.5,
  size = 1e8, inputs = unsorted,
  work = function(x) sort(x)
)

# PyTorch's median is the lower middle value, so answers are compared on the scale of the data.
bench_row("median",
  call = "`median(x)`", data = "1e8",
  peer = "cupy", must = 0.8, goal = 0.45,
  size = 1e8, inputs = unsorted,
  work = function(x) median(x),
  answer = function(middle) 1 + middle, tolerance = 1e-4
)
