test_that("qr() gives base R's object, for every shape", {
  withr::local_seed(1)
  shapes <- list(c(1, 1), c(1, 4), c(6, 1), c(5, 5), c(4, 9), c(140, 140), c(600, 131), c(40000, 5))
  for (sizes in shapes) {
    expect_like_lapack(
      list(unclass(q <- qr(x)), qr.Q(q), qr.R(q)),
      x = random_matrix(sizes[1], sizes[2]), tolerance = 1e-10
    )
  }
  expect_like_lapack(list(unclass(qr(x)), unclass(qr(y))), x = diag(3), y = 1:3)
})

test_that("the helpers agree with base R, names included", {
  x <- cbind(one = 1, as.matrix(datasets::longley[1:6]))
  y <- stats::setNames(datasets::longley$Employed, rownames(x))
  expect_like_lapack(
    list(
      qr.coef(q <- qr(x), y), qr.coef(q, both), qr.resid(q, y), qr.fitted(q, both),
      qr.fitted(q, y, 2), qr.qy(q, y), qr.qty(q, both), qr.solve(x, y), solve(q, y),
      qr.Q(q, complete = TRUE), qr.Q(q, Dvec = 1:7), qr.R(q, complete = TRUE), base::qr.X(q)
    ),
    x = x, y = y, both = cbind(a = y, b = rev(y)), tolerance = 1e-9
  )
  expect_like_lapack(list(qr.coef(qr(x), z), qr.resid(qr(x), z)), x = x, z = matrix(0, 16, 0))
  expect_like_lapack(qr.coef(qr(x), z), z = y, tolerance = 1e-9)
  expect_like_lapack(list(qr.solve(a), qr.solve(a[1:2, ], 1:2)), a = diag(3)[c(2, 3, 1), ] + 1)
})

test_that("dependent columns give base R's rank, pivots and NA coefficients", {
  withr::local_seed(2)
  for (sizes in list(c(12, 8), c(5, 8), c(3000, 20), c(40000, 8), c(300, 270))) {
    x <- random_matrix(sizes[1], sizes[2])
    x[, 1] <- 0
    x[, 4] <- x[, 2] - 3 * x[, 3]
    x[, 6] <- 1e6 * x[, 5]
    x[, 7] <- 1e-9 * x[, 7]
    colnames(x) <- seq_len(ncol(x))
    expect_like_lapack(
      list((q <- qr(x))$rank, q$pivot, qr.coef(q, y), qr.resid(q, y) + y, qr.fitted(q, y)),
      x = x, y = rnorm(nrow(x)), tolerance = 1e-9
    )
  }
  expect_like_lapack(
    list((q <- qr(x))$rank, qr.coef(q, y), qr.resid(q, y), qr.fitted(q, y)),
    x = matrix(0, 3, 2), y = c(1, 2, 3)
  )
  expect_like_lapack(qr(x)[c("rank", "pivot")], x = hilbert(12))
})

test_that("Q is orthogonal and Q R is x, however ill-conditioned a tall x is", {
  withr::local_seed(3)
  for (digits in c(3, 7, 14)) {
    x <- random_matrix(33000, 12) %*% (10^seq(0, -digits, length.out = 12) * random_matrix(12, 12))
    q <- qr(to_device(x), tol = 0)
    expect_near(crossprod(qr.Q(q)), diag(12), 1e-13)
    expect_near(qr.Q(q) %*% qr.R(q), x, 1e-13)
  }
})

test_that("a tall decomposition stays on the device", {
  withr::local_seed(4)
  expect_like_base(
    qr.coef(qr(x), y),
    x = random_matrix(50000, 10), y = rnorm(50000),
    tolerance = 1e-11, scaled = TRUE, downloads = 1e4
  )
})

test_that("bad input gets base R's errors", {
  expect_base_error(qr(x), "NA/NaN/Inf", x = diag(c(1, NA)))
  expect_base_error(qr.coef(qr(x), 1:3), "same number of rows", x = diag(2))
  expect_base_error(qr.solve(x, 1:2), "singular matrix 'a'", x = matrix(1, 2, 2))
  expect_base_error(qr.solve(x), "only square", x = matrix(c(1, 2, 4), 3))
  expect_base_error(qr.qy(x, x), "not a QR decomposition", x = diag(2))
  for (f in list(qr.qy, qr.qty, qr.fitted, qr.resid)) {
    expect_base_error(f(qr(x), y), "NA/NaN/Inf", x = cbind(1, 1:3), y = c(1, NA, 2))
    expect_base_error(f(qr(x), c(1, Inf, 2)), "NA/NaN/Inf", x = cbind(1, 1:3))
  }
})

test_that("a float decomposition stays float and finds dependent columns", {
  withr::local_seed(5)
  x <- random_matrix(3000, 8)
  x[, 3] <- x[, 1] + x[, 2]
  y <- rnorm(3000)
  beta <- qr.coef(qr(to_device(x, "float")), y)
  expect_identical(gpu_type(beta), "float")
  expect_same(beta[], qr.coef(qr(x), y), 1e-4, scaled = TRUE, nan = FALSE)
})

test_that("a tall float design with a full set of dummies has base R's rank", {
  withr::local_seed(6)
  rows <- 5e4
  x <- cbind(1, outer(sample(20, rows, TRUE), 1:20, "=="), rnorm(rows), 0.1)
  floats <- to_device(x, "float")
  found <- qr(floats)
  expect_identical(found[c("rank", "pivot")], qr(x)[c("rank", "pivot")])
  expect_identical(gpu_type(found$qr), "float")
  expect_equal(crossprod(floats)[23, 23], rows / 100, tolerance = 5e-6)
})
