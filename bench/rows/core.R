# Transfers, fused element-wise work, the cost of one operation, and the matrix product.

one_vector <- function(n) list(x = normals(n))

bench_row("dnorm-host",
  must = 12, goal = 6, size = 1e7, inputs = one_vector, host = "x",
  work = function(x) gpu_dnorm(x),
  base = function(x) dnorm(x)
)

bench_row("dnorm-host-large",
  must = 100, goal = 50, size = 1e8, inputs = one_vector, host = "x",
  work = function(x) gpu_dnorm(x),
  base = function(x) dnorm(x)
)

bench_row("dnorm",
  must = 0.75, goal = 0.6, size = 1e8, inputs = one_vector,
  work = function(x) gpu_dnorm(x, 0.1, 1.2),
  base = function(x) dnorm(x, 0.1, 1.2)
)

bench_row("loglik",
  must = 0.45, goal = 0.31, size = 1e8, inputs = one_vector,
  work = function(x) sum(dnorm(x, 0.1, 1.2, log = TRUE))
)

bench_row("small-ops",
  must = 9, goal = 4, size = 1000, inputs = one_vector,
  work = function(x) {
    for (step in 1:1000) x <- x * 0.5 + 1
    x
  }
)

bench_row("gemm",
  must = 2.5, goal = 2.3, size = 4096, dims = 2,
  inputs = function(n) list(A = normal_matrix(n, n)),
  work = function(A) A %*% A
)
