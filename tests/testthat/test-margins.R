margins <- function(x, ...) {
  list(rowSums(x, ...), colSums(x, ...), rowMeans(x, ...), colMeans(x, ...))
}

test_that("margins agree with base R on tall, wide and square shapes", {
  withr::local_seed(1)
  shapes <- list(
    c(2, 2), c(3, 70001), c(70001, 3), c(33, 65), c(257, 255), c(20, 5000), c(6e5, 2), c(9000, 40)
  )
  for (shape in shapes) {
    x <- matrix(runif(prod(shape)), shape[1])
    expect_like_base(margins(x), x = x, tolerance = 4e-16)
    expect_like_base(list(rowSums(t(x)), colSums(t(x))), x = x, tolerance = 4e-16)
  }
  expect_like_base(margins(x), x = matrix(1.5))
  expect_like_base(margins(x), x = matrix(0, 0, 3), launches = FALSE)
})

test_that("margins treat missing values and other types as base R does", {
  x <- cbind(c(1, NA, 3), c(NaN, NaN, NaN), c(Inf, 1, -Inf), c(1e308, 1e308, -1e308))
  expect_like_base(margins(x), x = x, nan = FALSE, tolerance = 4e-16)
  expect_like_base(margins(x, na.rm = TRUE), x = x, tolerance = 4e-16)
  whole <- matrix(c(.Machine$integer.max, 5L, NA, 2L), 2)
  expect_like_base(list(rowSums(x), colMeans(x, TRUE)), x = whole)
  expect_like_base(rowSums(x), x = whole > 2)
  x <- matrix(sin(1:600), 20)
  sums <- expect_like_base(colSums(x), x = x, type = "float", tolerance = 1e-7)
  expect_identical(gpu_type(sums), "float")
})

test_that("margins keep names and take `dims`", {
  x <- matrix(1:6 / 2, 2, dimnames = list(r = c("a", "b"), c = c("x", "y", "z")))
  expect_like_base(margins(x), x = x)
  x <- array(1:24 / 2, 2:4, list(a = c("p", "q"), b = NULL, c = letters[1:4]))
  for (dims in 1:2) expect_like_base(margins(x, dims = dims), x = x)
  expect_like_base(margins(x), x = unname(x))
})

test_that("bad arguments to margins are errors", {
  skip_without_device()
  x <- gpuMatrix(1:4, 2)
  expect_error(rowSums(gpuVector(1:3)), "two dimensions", class = "gpufuse_error")
  for (n in list(0, 2, NA)) expect_error(colSums(x, dims = n), "dims", class = "gpufuse_error")
  expect_error(rowMeans(x, na.rm = NA), "na.rm", class = "gpufuse_error")
})

test_that("which.min and which.max give the first extreme, with its name", {
  withr::local_seed(2)
  both <- function(x) list(which.min(x), which.max(x))
  cases <- list(
    c(a = 2, b = 1, c = 1, d = 2), c(NA, NaN, 3), c(NA, NaN), c(Inf, Inf), c(-Inf, NA, -Inf),
    c(NA, 4L, 4L), c(FALSE, NA, TRUE, TRUE), array(1:3, 3, list(letters[1:3])),
    matrix(c(1, 5, 5, 0), 2), round(rnorm(200001)), c(NA, -.Machine$integer.max)
  )
  for (x in cases) expect_like_base(both(x), x = x)
  expect_like_base(both(t(x)), x = matrix(round(runif(6000) * 9), 2000))
  expect_like_base(both(x), x = numeric(), launches = FALSE)
})

test_that("max.col takes the first or last of equal values, and NA from any missing one", {
  withr::local_seed(3)
  for (shape in list(c(500, 4), c(3, 9000), c(70, 70))) {
    x <- matrix(round(rnorm(prod(shape))), shape[1], dimnames = list(seq_len(shape[1]), NULL))
    x[2, 3] <- NA
    x[3, ] <- -Inf
    expect_like_base(list(max.col(x, "first"), max.col(x, ties.method = "l")), x = x)
  }
  expect_like_base(max.col(x, "first"), x = c(2L, NA))
  expect_error(max.col(gpuMatrix(1:4, 2), "middle"), class = "gpufuse_error")
})

test_that("max.col breaks ties with base R's own draws", {
  drawn <- function(x) withr::with_seed(5, list(max.col(x), stats::runif(1)))
  expect_like_base(drawn(x), x = rbind(c(1, 3, 2), c(NA, 1, 1), c(-Inf, -Inf, 0), c(Inf, 1, Inf)))
  # The tolerance is 1e-5 of the largest magnitude, 10. A tie that is then beaten still draws.
  near <- rbind(c(1, -10, 1 - 9e-5, 1 - 11e-5, 1), c(2, 2, 9, 0, 0), c(1, 1.0001, 1.0002, 10, 10))
  x <- withr::with_seed(4, rbind(near, matrix(rnorm(5000), 1000), near))
  expect_like_base(drawn(x), x = x)
  expect_like_base(drawn(x), x = matrix(c(1L, 2L, 2L, 2L, 1L, 2L), 2))
  expect_like_base(drawn(x), x = c(2, NA))
})
