test_that("solve() agrees with base R across panel edges, with either argument on the device", {
  withr::local_seed(1)
  for (n in c(1, 2, 33, 128, 129, 200, 610)) {
    a <- random_matrix(n, n)
    b <- random_matrix(n, 3)
    expect_like_lapack(
      list(solve(x, y), solve(x), solve(x, b[, 1]), solve(a, y), base::solve(t(x), b)),
      x = a, y = b, tolerance = 1e-9
    )
  }
})

test_that("solve() pivots, and leaves a small residual on ill-conditioned matrices", {
  withr::local_seed(2)
  for (n in c(5, 150)) {
    expect_like_lapack(list(solve(x), det(x)), x = diag(n)[sample(n), ], tolerance = 0)
  }
  b <- hilbert(10) %*% rep(1, 10)
  expect_near(hilbert(10) %*% solve(to_device(hilbert(10)), b)[], b, 1e-14)
})

test_that("solve() gives base R's names, and takes integers and NA on the right", {
  a <- matrix(c(2L, 1L, 1L, 3L), 2, dimnames = list(r = c("a", "b"), c = c("x", "y")))
  expect_like_lapack(list(solve(x), solve(x, c(p = 1, q = 2)), solve(unname(x), x)), x = a)
  expect_like_lapack(list(solve(x, c(NA, 1)), solve(y), solve(y, 1)), x = a, y = 4)
})

test_that("solve() raises base R's errors", {
  withr::local_seed(3)
  expect_base_error(solve(x), "must be square", x = random_matrix(3, 2))
  expect_base_error(solve(x, 1:3), "must be compatible", x = diag(2))
  expect_base_error(solve(x, matrix(0, 2, 0)), "no right-hand side", x = diag(2))
  expect_base_error(solve(x), "0-diml", x = matrix(0, 0, 0))
  expect_base_error(solve(x), "computationally singular", x = hilbert(14))
  expect_base_error(solve(x, 1:14), "computationally singular", x = hilbert(14))
  expect_base_error(solve(x, 1:6, tol = 1e-7), "number = 3.4", x = hilbert(6))
  expect_like_lapack(solve(x, 1:6, tol = 3e-8), x = hilbert(6), tolerance = 1e-8)
  expect_error(solve(to_device(diag(c(1, NA)))), "singular", class = "gpufuse_error_singular")

  a <- random_matrix(150, 150)
  a[, 140] <- a[, 3] - a[, 7]
  # Rounding decides whether such a matrix is singular at the default tolerance.
  expect_base_error(solve(x, 1:150, tol = 1e-12), "singular", x = a)
  a[, 140] <- 0
  expect_base_error(solve(x, 1:150), "exactly singular: U.140,140. = 0", x = a)
})

test_that("chol() reads the upper triangle, and chol2inv() inverts", {
  withr::local_seed(4)
  for (n in c(1, 5, 128, 129, 300)) {
    a <- positive_definite(n)
    a[lower.tri(a)] <- NA
    dimnames(a) <- list(NULL, seq_len(n))
    expect_like_lapack(list(chol(x), chol2inv(chol(x)), chol2inv(chol(x), 1)), x = a)
  }
  expect_near(crossprod(chol(to_device(hilbert(11)))), hilbert(11), 1e-15)
})

test_that("chol() and chol2inv() raise base R's errors", {
  expect_base_error(chol(x), "order 135 is not positive", x = diag(c(rep(1, 134), -1, 1)))
  expect_base_error(chol(x), "square matrix", x = matrix(1:6, 2))
  expect_base_error(chol2inv(x), "element .2, 2. is zero", x = diag(c(1, 0)))
  expect_base_error(chol2inv(x), "cannot exceed nrow", x = matrix(1:6, 2))
})

test_that("triangular solves read one triangle", {
  withr::local_seed(5)
  for (n in c(1, 31, 32, 33, 100)) {
    expect_like_lapack(
      list(
        backsolve(r, y), forwardsolve(r, y), backsolve(r, y, transpose = TRUE),
        forwardsolve(t(r), y[, 1], transpose = TRUE), backsolve(r, y, k = ceiling(n / 2))
      ),
      r = random_matrix(n, n) + n * diag(n), y = random_matrix(n, 3)
    )
  }
  expect_base_error(backsolve(r, 1:2), "First zero in diagonal .2.", r = diag(c(1, 0)))
  expect_base_error(backsolve(r, 1), "invalid 'k'", r = diag(2))
})

test_that("determinants have base R's modulus and sign", {
  withr::local_seed(6)
  for (n in c(1, 4, 140)) {
    expect_like_lapack(
      list(det(x), determinant(-x), determinant(x, FALSE), determinant(0 * x)),
      x = random_matrix(n, n)
    )
  }
  expect_like_lapack(list(det(x), det(y)), x = diag(c(1, NA)), y = matrix(0, 0, 0))
  expect_base_error(det(x), "square matrix", x = matrix(1:6, 2))
})

test_that("float systems stay float", {
  withr::local_seed(7)
  results <- expect_like_lapack(
    list(solve(x, seq_len(140) / 2), chol(x), backsolve(chol(x), rep(0.5, 140))),
    x = positive_definite(140), type = "float", tolerance = 1e-4
  )
  expect_identical(vapply(results, gpu_type, ""), rep("float", 3))
})

test_that("symmetric systems agree with base R, whether definite, indefinite or singular", {
  withr::local_seed(8)
  a <- positive_definite(310)
  for (x in list(a, a - diag(310))) {
    expect_like_lapack(list(solve(x), solve(x, 1:310), determinant(x)), x = x, tolerance = 1e-9)
  }
  rcond <- rcond(a)
  expect_base_error(solve(x, 1:310, tol = 3 * rcond), "computationally singular", x = a)
  expect_like_lapack(solve(x, 1:310, tol = rcond / 3), x = a)
  low_rank <- crossprod(random_matrix(150, 310))
  repeated <- a[c(1:309, 7), c(1:309, 7)]
  expect_base_error(solve(x, tol = 1e-12), "singular", x = repeated)
  expect_base_error(solve(x, 1:310, tol = 1e-12), "singular", x = low_rank)
  # Elimination on the device cancels a repeated row exactly, which LAPACK need not.
  expect_error(solve(to_device(repeated)), "singular", class = "gpufuse_error_singular")
})

test_that("the units of a matrix do not make it singular", {
  expect_like_base(solve(a, 1:150), a = diag(150) * 1e-305, tolerance = 1e-14, downloads = Inf)
  a <- (diag(150) + upper.tri(diag(150)) / 300) * 1e-305
  expect_like_base(solve(a, b), a = a, b = a[, 150], tolerance = 1e-12, scaled = TRUE,
    downloads = Inf
  )
  expect_error(solve(to_device(diag(c(1e-280, 1e-300))), 1:2), "computationally singular")
})

test_that("chol() of a matrix with missing values does what base R does", {
  allow_host_route()
  outcome <- function(x) tryCatch(to_host(chol(x)), error = conditionMessage)
  a <- positive_definite(140)
  a[3, 135] <- NA
  for (x in list(a, diag(c(1, NaN)), matrix(NA_real_))) {
    expect_equal(outcome(to_device(x)), outcome(x))
  }
  expect_base_error(chol(x), "order 2 is not positive", x = diag(c(1, -1, NA)))
})

test_that("pivots are found in any row, and elimination is stable", {
  withr::local_seed(9)
  n <- 600
  sparse <- diag(n)[sample(n), ] * 10^runif(n, -3, 3)
  expect_like_lapack(list(solve(x, 1:n), determinant(x)), x = sparse)
  a <- random_matrix(n, n) * 10^runif(n, -3, 3)
  x <- solve(to_device(a), a[, 1])[]
  expect_lt(max(abs(a %*% x - a[, 1])), 1e-12 * max(abs(a)))
  expect_identical(det(to_device(random_matrix(5, 6)[c(1:5, 2), ])), 0)
  # The estimate needs the whole lower factor.
  a <- random_matrix(n, n)
  expect_base_error(solve(x, 1:n, tol = 3 * rcond(a)), "computationally singular", x = a)
  expect_like_lapack(solve(x, 1:n, tol = rcond(a) / 3), x = a, tolerance = 1e-9)
})

test_that("subnormal pivots divide as others do", {
  expect_equal(backsolve(to_device(diag(40) * 1e-310), rep(1e-310, 40))[], rep(1, 40))
  found <- determinant(to_device(diag(3)[3:1, ] * 1e-310))
  expect_equal(c(found$modulus, found$sign), c(3 * log(1e-310), -1))
})
