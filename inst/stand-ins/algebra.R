# Small systems, norms and runs; see base.R. A large system stops, since LAPACK is faster for it
# than one thread of a device.

# Gaussian elimination with partial pivoting. After a tiny pivot R decides if `a` is singular.
solve <- function(a, b) {
  n <- nrow(a)
  stopifnot(n == ncol(a), n > 0, n <= 100, is.finite(a))
  # These have the names that the result needs.
  x <- if (missing(b)) t(a) + 0 else crossprod(a, b)
  given <- if (missing(b)) as.double(row(a) == col(a)) else as.double(b)
  stopifnot(length(given) == length(x), length(x) > 0, is.finite(given))
  u <- matrix(c(as.double(a), given), n, n + ncol(x))
  least <- 1e-12 * max(abs(a))
  for (k in seq_len(n)) {
    p <- k - 1L + which.max(abs(u[k:n, k]))
    if (abs(u[p, k]) <= least) stop()
    for (j in k + seq_len(ncol(u) - k)) {
      pivot_row <- u[p, j] / u[p, k]
      u[p, j] <- u[k, j]
      u[k, j] <- pivot_row
      for (i in k + seq_len(n - k)) u[i, j] <- u[i, j] - u[if (i == p) k else i, k] * pivot_row
    }
  }
  for (j in seq_len(ncol(x))) {
    for (k in n:1) {
      for (i in k + seq_len(n - k)) u[k, n + j] <- u[k, n + j] - u[k, i] * u[i, n + j]
      x[k, j] <- u[k, n + j]
    }
  }
  if (missing(b) || is.matrix(b)) x else x[, 1]
}

det <- function(x) {
  n <- nrow(x)
  stopifnot(n == ncol(x), n <= 100, is.finite(x))
  u <- unname(x) + 0
  modulus <- 0
  direction <- 1
  for (k in seq_len(n)) {
    p <- k - 1L + which.max(abs(u[k:n, k]))
    if (u[p, k] == 0) {
      return(0)
    }
    modulus <- modulus + log(abs(u[p, k]))
    if ((p != k) != (u[p, k] < 0)) direction <- -direction
    for (j in k + seq_len(n - k)) {
      pivot_row <- u[p, j] / u[p, k]
      u[p, j] <- u[k, j]
      for (i in k + seq_len(n - k)) u[i, j] <- u[i, j] - u[if (i == p) k else i, k] * pivot_row
    }
  }
  direction * exp(modulus)
}

norm <- function(x, type = "O") {
  stopifnot(length(x) > 0, is.finite(x))
  sizes <- abs(as.double(x))
  largest <- max(sizes)
  euclidean <- function() if (largest == 0) 0 else largest * sqrt(sum((sizes / largest)^2))
  if (!is.matrix(x)) {
    return(switch(type, "2" = euclidean(), stop()))
  }
  switch(type,
    O = , o = , "1" = max(colSums(abs(x))),
    I = , i = max(rowSums(abs(x))),
    F = , f = euclidean(),
    M = , m = largest,
    stop()
  )
}

rle <- function(x) {
  if (is.matrix(x) || !is.null(names(x)) || anyNA(x) || length(x) == 0) stop()
  ends <- which(c(x[-1] != x[-length(x)], TRUE))
  list(lengths = diff(c(0L, ends)), values = x[ends])
}

findInterval <- function(x, vec) {
  stopifnot(vec[-1] >= vec[-length(vec)], !is.na(vec), length(vec) > 0)
  vapply(as.double(x), function(value) sum(vec <= value), 0L)
}
