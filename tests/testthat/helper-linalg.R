random_matrix <- function(rows, cols) base::matrix(stats::rnorm(rows * cols), rows, cols)

hilbert <- function(n) 1 / base::outer(seq_len(n), seq_len(n) - 1, "+")

positive_definite <- function(n) base::crossprod(random_matrix(2 * n, n)) / n

# expect_like_base() for factorisations, whose panels and cores may visit the host.
expect_like_lapack <- function(expr, ..., tolerance = 1e-11) {
  call <- match.call()
  call[[1]] <- quote(expect_like_base)
  call[c("tolerance", "scaled", "nan", "downloads")] <- list(tolerance, TRUE, FALSE, Inf)
  eval(call, parent.frame())
}

# Expects base R's error, as far as `pattern` goes, from the host and from the device.
expect_base_error <- function(expr, pattern, ...) {
  expr <- substitute(expr)
  frame <- parent.frame()
  expect_error(eval(expr, list(...), frame), pattern)
  expect_error(eval(expr, lapply(list(...), to_device), frame), pattern, class = "gpufuse_error")
}

expect_near <- function(got, want, tolerance) {
  expect_lt(max(abs(unname(fetch(got)) - want)), tolerance * max(abs(want)))
}
