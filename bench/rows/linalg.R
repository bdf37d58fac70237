# Symmetric products, a regression fit, and the factorisations.

square <- function(n) list(A = normal_matrix(n, n))

symmetric <- function(n) {
  A <- normal_matrix(n, n)
  list(A = (A + t(A)) / 2)
}

bench_row("crossprod",
  must = 14, goal = 11, size = 8192, dims = 2, inputs = square, slow_base = TRUE,
  work = function(A) t(A) %*% A
)

bench_row("irls",
  must = 12.6, goal = 6.3, size = 1e6, slow_base = TRUE, tolerance = 1e-8,
  inputs = function(n) {
    n <- max(n, 1000)
    list(X = normal_matrix(n, 100), y = as.numeric(uniforms(n, 2) < 0.5))
  },
  work = function(X, y) {
    beta <- numeric(ncol(X))
    for (step in 1:6) {
      p <- plogis(drop(X %*% beta))
      beta <- beta + solve(t(X) %*% (p * (1 - p) * X), t(X) %*% (y - p))
    }
    beta
  }
)

bench_row("chol",
  must = 2.7, goal = 2.2, size = 4096, dims = 2,
  inputs = function(n) list(A = symmetric(n)$A + diag(n, n)),
  work = function(A) chol(A)
)

bench_row("solve",
  must = 18, goal = 7.3, size = 4096, dims = 2, tolerance = 1e-7,
  inputs = function(n) c(square(n), list(b = normals(n, 2))),
  work = function(A, b) solve(A, b)
)

bench_row("qr",
  must = 37, goal = 15, size = 4096, dims = 2, inputs = square, slow_base = TRUE,
  work = function(A) qr.Q(qr(A)), answer = abs, tolerance = 1e-7
)

bench_row("eigen",
  must = 140, goal = 110, size = 4096, dims = 2, inputs = symmetric, slow_base = TRUE,
  work = function(A) eigen(A, symmetric = TRUE), answer = function(result) result$values
)

bench_row("svd",
  must = 379, goal = 150, size = 2048, dims = 2, inputs = square, slow_base = TRUE,
  work = function(A) svd(A), answer = function(result) result$d
)
