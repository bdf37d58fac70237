# Transfers, fused element-wise work, the cost of one operation, and the matrix product.

one_vector <- function(n) list(x = normals(n))

bench_row("dnorm-host",
  call = "`gpu_dnorm(x)`", data = "1e7, host in and out",
  peer = "cupy", must = 8, goal = 2.5,
  size = 1e7, inputs = one_vector, host = "x",
  work = function(x) gpu_dnorm(x),
  base = function(x) dnorm(x)
)

bench_row("dnorm-host-large",
  call = "`gpu_dnorm(x)`", data = "1e8, host in and out",
  peer = "cupy", must = 60, goal = 24,
  size = 1e8, inputs = one_vector, host = "x",
  work = function(x) gpu_dnorm(x),
  base = function(x) dnorm(x)
)

bench_row("dnorm",
  call = "`gpu_dnorm(x, 0.1, 1.2)`", data = "1e8",
  peer = "torch.compile", must = 0.7, goal = 0.58,
  size = 1e8, inputs = one_vector,
  work = function(x) gpu_dnorm(x, 0.1, 1.2),
  base = function(x) dnorm(x, 0.1, 1.2)
)

bench_row("loglik",
  call = "`sum(dnorm(x, 0.1, 1.2, log = TRUE))`", data = "1e8",
  peer = "torch.compile", must = 0.36, goal = 0.29,
  size = 1e8, inputs = one_vector,
  work = function(x) sum(dnorm(x, 0.1, 1.2, log = TRUE))
)

bench_row("small-ops",
  call = "`x <- x * 0.5 + 1`, 1,000 times", data = "1,000",
  peer = "torch", must = 7, goal = 4,
  size = 1000, inputs = one_vector,
  work = function(x) {
    for (step in 1:1000) x <- x * 0.5 + 1
    x
  }
)

bench_row("gemm",
  call = "`A %*% A`", data = "4096 x 4096",
  peer = "torch", must = 2.6, goal = 2.2,
  size = 4096, dims = 2,
  inputs = function(n) list(A = normal_matrix(n, n)),
  work = function(A) A %*% A
)
