test_that("norms agree with base R, without overflow or underflow", {
  withr::local_seed(1)
  a <- random_matrix(70, 33)
  for (x in list(a, a * 1e200, a * 1e-200, matrix(-3:2, 2), replace(a, 5, NA), diag(c(1, Inf)))) {
    expect_like_base(
      list(norm(x), norm(x, "1"), norm(x, "i"), norm(x, "F"), norm(x, "E"), norm(x, "M")),
      x = x, tolerance = 1e-14, nan = FALSE
    )
  }
  expect_base_error(norm(x), "numeric matrix", x = c(1, 2))
  expect_base_error(norm(x, "Z"), "must be one of", x = diag(2))
})

test_that("isSymmetric() has base R's tolerance, and looks at names", {
  withr::local_seed(2)
  a <- positive_definite(9)
  nudged <- function(by) replace(a, cbind(4, 5), a[4, 5] * (1 + by))
  named <- function(rows, cols) structure(a, dimnames = list(rows, cols))
  cases <- list(
    a, nudged(1e-15), nudged(1e-12), nudged(NA), replace(a, 1, NA), a[, -1], a > 0,
    named(1:9, 1:9), named(1:9, NULL), matrix(1:9, 3)
  )
  for (x in cases) {
    expect_like_base(
      list(isSymmetric(x), isSymmetric(x, tol = 1e-8), isSymmetric(x, check.attributes = FALSE)),
      x = x, launches = nrow(x) == ncol(x), downloads = 4096
    )
  }
})

test_that("kronecker() takes vectors, matrices, arrays, names and other functions", {
  a <- matrix(c(1, NA, 3, 4, 5, 6), 2, dimnames = list(c("a", "b"), NULL))
  expect_like_base(
    list(
      kronecker(x, y), y %x% x, kronecker(1:2, y), kronecker(y, y), kronecker(x, z, "+"),
      kronecker(x, y, make.dimnames = TRUE), kronecker(y, y, function(a, b, k) a - k * b, k = 2L)
    ),
    x = a, y = matrix(1:6, 3), z = array(1:8, c(2, 2, 2)), nan = FALSE
  )
})
