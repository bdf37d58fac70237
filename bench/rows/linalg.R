# Symmetric products, a regression fit, and the factorisations.

square <- function(n) list(A = normal_matrix(n, n))

symmetric <- function(n) {
  A <- normal_matrix(n, n)
  list(A = (A + t(A)) / 2)
}

bench_row("crossprod",
  call = "`t(A) %*% A`", data = "8192 x 8192",
  peer = "torch", must = 11.5, goal = 9,
  size = 8192, dims = 2, inputs = square, slow_base = TRUE,
  work = function(A) t(A) %*% A
)

bench_row("irls",
  call = "Six Newton steps of a logistic regression", data = "1e6 x 100",
  peer = "torch.compile", must = 7.2, goal = 4,
  size = 1e6, slow_base = TRUE, tolerance = 1e-8,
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
  call = "`chol(A)`", data = "4096 x 4096",
  peer = "torch", must = 2.4, goal = 1.1,
  size = 4096, dims = 2,
  inputs = function(n) list(A = symmetric(n)$A + diag(n, n)),
  work = function(A) chol(A)
)

bench_row("solve",
  call = "`solve(A, b)`", data = "4096 x 4096",
  peer = "torch", must = 9, goal = 5,
  size = 4096, dims = 2, tolerance = 1e-7,
  inputs = function(n) c(square(n), list(b = normals(n, 2))),
  work = function(A, b) solve(A, b)
)

bench_row("qr",
  call = "`qr.Q(qr(A))`", data = "4096 x 4096",
  peer = "torch", must = 15, goal = 10,
  size = 4096, dims = 2, inputs = square, slow_base = TRUE,
  work = function(A) qr.Q(qr(A)), answer = abs, tolerance = 1e-7
)

bench_row("eigen",
  call = "`eigen(A, symmetric = TRUE)`", data = "4096 x 4096",
  peer = "torch", must = 80, goal = 55,
  size = 4096, dims = 2, inputs = symmetric, slow_base = TRUE,
  work = function(A) eigen(A, symmetric = TRUE), answer = function(result) result$values
)

bench_row("svd",
  call = "`svd(A)`", data = "2048 x 2048",
  peer = "torch", must = 100, goal = 60,
  size = 2048, dims = 2, inputs = square,
  work = function(A) svd(A), answer = function(result) result$d
)
