spreads <- function(x, ...) list(var(x, ...), sd(x, ...))

test_that("variances are accurate whatever the mean", {
  withr::local_seed(1)
  for (n in c(2, 31, 33, 1000, 300001)) {
    noise <- rnorm(n)
    for (x in list(noise, 1e9 + noise, c(1e9, noise), cumsum(abs(noise)), 1e-140 * noise)) {
      expect_like_base(spreads(x), x = x, tolerance = 2e-14)
    }
  }
  for (value in c(0.1, 1e9 + 0.7, 1e308)) expect_identical(var(gpuVector(rep(value, 100003))), 0)
  expect_like_base(spreads(x), x = 1e4 + rnorm(5000), type = "float", tolerance = 1e-14)
})

test_that("variances of missing, infinite and whole values are base R's", {
  cases <- list(
    1, Inf, c(1, NA), c(1, 2, NaN), c(1, Inf), c(Inf, -Inf, 1), c(NA, Inf, 1), c(NA_real_, NA),
    c(1e200, -1e200), c(1e308, -1e308, 0), c(2L, NA, 7L), c(TRUE, FALSE)
  )
  for (x in cases) {
    for (na.rm in c(FALSE, TRUE)) expect_like_base(spreads(x, na.rm = na.rm), x = x)
  }
  expect_like_base(sd(x), x = matrix(c(1, 2, 4, 5), 2), tolerance = 4e-16)
  expect_like_base(spreads(x), x = numeric(), launches = FALSE)
})

test_that("var of a matrix or of two vectors is the covariance", {
  x <- cbind(a = c(1, 2, 4, NA, 3), b = c(2, 1, 7, 3, 3))
  expect_like_base(var(x, na.rm = TRUE), x = x, tolerance = 1e-14)
  expect_like_base(var(x, y), x = c(1, 2, 4), y = c(3, 1, 0), tolerance = 1e-14)
  expect_like_base(var(x, use = "complete.obs"), x = x[, 1], tolerance = 1e-14)
})

test_that("weighted means ignore values of zero weight", {
  withr::local_seed(2)
  expect_like_base(weighted.mean(x, w), x = rnorm(5e4, 3), w = runif(5e4), tolerance = 5e-16)
  weights <- list(c(1, 0, 1, 0), c(1, 1, 1, 0), c(NA, 0, 1, 0), c(1, NA, 1, 0), numeric(4), 1:4 / 2)
  for (w in weights) {
    expect_like_base(
      list(weighted.mean(x, w), weighted.mean(x, w, na.rm = TRUE)),
      x = c(1, NA, 4, Inf), w = w, nan = FALSE
    )
  }
  expect_like_base(list(weighted.mean(x, 3:1), weighted.mean(x)), x = c(1L, 2L, 6L))
  skip_without_device()
  expect_error(weighted.mean(gpuVector(1:3), 1:2), "3 and 2", class = "gpufuse_error")
})

# The attributes are set apart, to be compared within the tolerance too.
scaled <- function(...) {
  z <- scale(...)
  found <- attributes(z)[c("scaled:center", "scaled:scale")]
  attr(z, "scaled:center") <- attr(z, "scaled:scale") <- NULL
  list(z, found)
}

test_that("scale gives base R's values and attributes", {
  withr::local_seed(3)
  x <- matrix(rnorm(3000, 5), 1000, dimnames = list(NULL, c("a", "b", "c")))
  for (center in list(TRUE, FALSE, c(u = 1, v = 2, w = 3))) {
    for (by in list(TRUE, FALSE, c(2, 4, 8))) {
      expect_like_base(
        scaled(x, center, by),
        x = x, tolerance = 1e-14, scaled = TRUE, launches = !isFALSE(center) || !isFALSE(by)
      )
    }
  }
  expect_like_base(scaled(scale(x), FALSE), x = x, tolerance = 1e-14, scaled = TRUE)
  expect_like_base(scaled(x, colMeans(x), apply(x, 2, sd)), x = x, tolerance = 1e-14, scaled = TRUE)
  expect_like_base(scaled(x), x = c(a = 1, b = 2, c = 6), tolerance = 1e-15)
  expect_like_base(scaled(x), x = matrix(1:9, 3))
  expect_like_base(scaled(x), x = 1e9 + x, tolerance = 1e-14)
  expect_like_base(scaled(x), x = matrix(rnorm(6000), 3), tolerance = 1e-12, downloads = 32000)
})

test_that("scale skips missing values and passes infinite ones on", {
  x <- cbind(c(1, NA, 4), NA, c(NA, 2, NA), 7, c(Inf, 1, 2), c(Inf, -Inf, 1), c(Inf, Inf, NaN))
  for (center in c(TRUE, FALSE)) {
    expect_like_base(scaled(x, center), x = x, nan = FALSE, tolerance = 1e-15)
  }
})

test_that("scale reads its input twice, keeps floats, and checks lengths", {
  skip_without_device()
  x <- gpuMatrix(sin(1:600), 20)
  expect_identical(count("launches", gpu_eval(scale(x))), 2)
  expect_identical(gpu_type(scale(gpuMatrix(x, type = "float"), 1:30 / 2)), "float")
  expect_error(scale(x, 1:2), "2 and 30", class = "gpufuse_error")
})

test_that("a variance is finite although the sum of squares overflows", {
  x <- rep(c(-1, 1, 0.5), 100) * 1e154
  expect_like_base(c(var(x), sd(x), var(x * 10)), x = x, tolerance = 1e-14)
  expect_like_base(sd(x, na.rm = TRUE), x = c(NA, x), tolerance = 1e-14)
})

test_that("the spread of each slice survives squares that overflow", {
  x <- cbind(rep(c(-1, 1), 50) * 1e154, 1:100)
  expect_like_base(list(apply(x, 2, sd), apply(t(x), 1, var)), x = x, tolerance = 1e-14)
  expect_like_base(apply(x, 2, sd), x = diag(3) * 1e25, type = "float", tolerance = 1e-6)
})
