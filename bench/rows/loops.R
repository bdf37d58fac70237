# Simulations and bootstraps, whose replicates are compiled.

# `size` counts the replicates. Each engine draws its own, so a summary is compared with theory.
replicated_row <- function(name, work, ...) {
  base <- work
  environment(base) <- list2env(list(gpu_replicate = replicate), parent = environment(work))
  bench_row(name, work = work, base = base, peer = "jax", slow_base = TRUE, ...)
}

replicated_row("boot-cor",
  call = "A bootstrap of `cor(x[i], y[i])`", data = "1e4 resamples of 1e5",
  must = 63, goal = 30, size = 1e4, large_peer = TRUE,
  inputs = function(n) list(count = n, x = normals(1e5), y = normals(1e5) + normals(1e5, 2)),
  work = function(count, x, y) {
    n <- length(x)
    gpu_replicate(count, {
      i <- sample(n, replace = TRUE)
      cor(x[i], y[i])
    })
  },
  answer = mean, expected = function(n) sqrt(0.5), tolerance = 0.01
)

replicated_row("boot-median",
  call = "A bootstrap of `median(sample(z, replace = TRUE))`", data = "1e4 resamples of 1e4",
  must = 18, goal = 4, size = 1e4,
  inputs = function(n) list(count = n, z = 1 + normals(1e4)),
  work = function(count, z) gpu_replicate(count, median(sample(z, replace = TRUE))),
  answer = mean, expected = function(n) 1, tolerance = 0.05
)

replicated_row("boot-ols",
  call = "A bootstrap of `solve(crossprod(A), crossprod(A, y[i]))`",
  data = "1e5 resamples of 1,000 x 10", must = 25, goal = 6, size = 1e5, large_peer = TRUE,
  inputs = function(n) {
    X <- normal_matrix(1000, 10)
    list(count = n, X = X, y = rowSums(X) + normals(1000, 8))
  },
  work = function(count, X, y) {
    gpu_replicate(count, {
      i <- sample(nrow(X), replace = TRUE)
      A <- X[i, ]
      solve(crossprod(A), crossprod(A, y[i]))
    })
  },
  answer = mean, expected = function(n) 1, tolerance = 0.05
)

# The tolerance is four standard errors with 64 replicates.
replicated_row("permutation",
  call = "A permutation test of two means", data = "1e4 permutations of 1e4",
  must = 17, goal = 4, size = 1e4,
  inputs = function(n) list(count = n, z = normals(1e4)),
  work = function(count, z) {
    gpu_replicate(count, {
      p <- sample(z)
      mean(p[1:5000]) - mean(p[5001:10000])
    })
  },
  answer = stats::sd, expected = function(n) 0.02, tolerance = 0.35
)

replicated_row("power",
  call = "`t.test(rnorm(30), rnorm(30, 0.5))$p.value`", data = "1e6 replicates",
  must = 10, goal = 2, size = 1e6,
  inputs = function(n) list(count = n),
  work = function(count) gpu_replicate(count, t.test(rnorm(30), rnorm(30, 0.5))$p.value),
  answer = function(p) mean(p < 0.05), tolerance = 0.15,
  expected = function(n) stats::power.t.test(30, 0.5)$power
)

# The posterior means of a normal distribution's mean and of the logarithm of its spread.
metropolis <- function(data, steps) {
  log_density <- function(m) -0.5 * sum((data - m[1])^2) * exp(-2 * m[2]) - length(data) * m[2]
  m <- total <- c(0, 0)
  current <- log_density(m)
  for (step in seq_len(steps)) {
    proposal <- m + 0.1 * rnorm(2)
    proposed <- log_density(proposal)
    if (log(runif(1)) < proposed - current) {
      m <- proposal
      current <- proposed
    }
    total <- total + m
  }
  total / steps
}

replicated_row("chains",
  call = "Metropolis chains with 2 parameters and 100 values", data = "1e4 chains of 1e4 steps",
  must = 105, goal = 25, size = 1e4,
  inputs = function(n) list(count = n, data = sin(1:100)),
  work = function(count, data) gpu_replicate(count, metropolis(data, 1e4)),
  answer = rowMeans, tolerance = 0.01,
  expected = function(n) {
    data <- sin(1:100)
    c(mean(data), (log(99 * stats::var(data) / 2) - digamma(99 / 2)) / 2)
  }
)

# The diagonal keeps every system well conditioned, so that the engines' answers agree.
bench_row("batched-solve",
  call = "`apply(S, 1, function(s) solve(matrix(s[1:64], 8), s[65:72]))`",
  data = "1e6 systems of order 8", peer = "torch", must = 3, goal = 1, size = 1e6, slow_base = TRUE,
  inputs = function(n) list(S = normal_matrix(n, 72) + rep(c(diag(9, 8), numeric(8)), each = n)),
  work = function(S) apply(S, 1, function(s) solve(matrix(s[1:64], 8), s[65:72]))
)
