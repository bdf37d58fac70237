each_margin <- function(x, FUN, ...) list(apply(x, 1, FUN, ...), apply(x, 2, FUN, ...))

test_that("apply reduces rows and columns of any shape", {
  withr::local_seed(1)
  for (shape in list(c(5, 3), c(2, 3000), c(3000, 3), c(70, 65))) {
    x <- matrix(round(runif(prod(shape), 0.5, 1.6), 2), shape[1])
    for (FUN in c(sum, mean, min, max, sd, stats::var, prod, range, which.min, base::which.max)) {
      expect_like_base(each_margin(x, FUN), x = x, tolerance = 1e-13)
    }
  }
})

test_that("apply passes na.rm on", {
  x <- rbind(c(1, NA, 3, 2), c(NaN, 2, 5, 1), c(4, 1, Inf, 0), NA)
  for (FUN in c("sum", "mean", "min", "max", "sd", "var", "prod", "range")) {
    expect_like_base(apply(x, 1, FUN), x = x, tolerance = 1e-15)
    expect_like_base(apply(x, 1, FUN, na.rm = TRUE), x = x, tolerance = 1e-15)
  }
  expect_like_base(apply(x, 1, sd, TRUE), x = x, tolerance = 1e-15)
  expect_like_base(apply(x, 1, anyNA), x = x)
})

test_that("apply gives base R's types for integers and logicals", {
  x <- rbind(c(1L, NA, 3L), c(7L, 0L, 5L), c(0L, 0L, NA), 0L, 1L)
  for (FUN in c(sum, max, range, any, all)) {
    expect_like_base(list(apply(x, 1, FUN), apply(x, 1, FUN, na.rm = TRUE)), x = x)
    expect_like_base(apply(x, 1, FUN), x = x > 0)
  }
  expect_like_base(apply(x, 1, sum), x = rbind(1L, c(.Machine$integer.max, 1L)))
  expect_like_base(apply(x, 1, range, na.rm = TRUE), x = rbind(1:2, NA))
  expect_like_base(apply(x, 1, any), x = rbind(c(0, 0.5), 0))
})

test_that("apply names and shapes its result as base R does", {
  values <- matrix(c(3, 1, 2, 6, 5, 9), 2)
  labels <- list(
    NULL, list(c("a", "b"), NULL), list(r = c("a", "b"), c = NULL),
    list(r = c("a", "b"), c("x", "y", "z")), list(r = NULL, c = c("x", "y", "z"))
  )
  for (dimnames in labels) {
    x <- `dimnames<-`(values, dimnames)
    for (FUN in c(sum, which.max, range, cumsum, rev, diff)) {
      expect_like_base(each_margin(x, FUN), x = x)
    }
    expect_like_base(each_margin(x, cumsum), x = x[1, , drop = FALSE], launches = FALSE)
  }
})

test_that("apply takes any margins of an array, by number or name", {
  x <- array(sin(1:24), 2:4, list(a = c("p", "q"), b = NULL, c = letters[1:4]))
  for (margin in list(1, 2, 3, 1:2, c(3, 1), 1:3, "c", c("b", "a"))) {
    expect_like_base(list(apply(x, margin, max), apply(x, margin, cummax)), x = x)
  }
  expect_like_base(apply(x, -1, max), x = x[, , 1])
  expect_like_base(apply(x, 1, max), x = array(c(1, 2), 2, list(c("a", "b"))))
})

test_that("apply scans each slice", {
  withr::local_seed(2)
  x <- matrix(runif(6000, 0.9, 1.1), 300)
  x[7, 3] <- NA
  for (FUN in c(cumsum, cumprod, cummin, cummax)) {
    expect_like_base(each_margin(x, FUN), x = x, tolerance = 1e-14)
  }
})

test_that("apply sorts, ranks and selects within each slice", {
  withr::local_seed(3)
  for (shape in list(c(6, 5), c(3000, 3))) {
    x <- matrix(round(rnorm(prod(shape)), 1), shape[1])
    for (FUN in c(sort, order, rank, median, quantile, IQR, mad)) {
      expect_like_base(each_margin(x, FUN), x = x, tolerance = 1e-15, downloads = 13000)
    }
  }
  x <- rbind(c(4, NA, 1, 4), c(2, 3, Inf, NaN), c(5, 1, 2, 0), NA)
  expect_like_base(apply(x, 1, sort, decreasing = TRUE, na.last = TRUE), x = x)
  expect_like_base(apply(x, 1, order, decreasing = TRUE, na.last = FALSE), x = x)
  expect_like_base(list(apply(x, 1, rank), apply(x, 1, rank, "keep", "min")), x = x)
  for (FUN in c(median, mad, IQR, quantile)) {
    expect_like_base(apply(x, 1, FUN, na.rm = TRUE), x = x, tolerance = 1e-15)
  }
  expect_like_base(list(apply(x, 1, median), apply(x, 1, quantile, 0.3, TRUE)), x = x)
  skip_without_device()
  expect_error(apply(to_device(x), 1, quantile), "na.rm", class = "gpufuse_error")
})

test_that("medians of integers are integers unless one is a mean", {
  x <- rbind(c(1L, 5L, 2L, 8L), c(NA, 2L, 3L, 4L), c(7L, 1L, 1L, 0L))
  expect_like_base(list(each_margin(x, median), each_margin(x, median, na.rm = TRUE)), x = x)
})

test_that("sorted slices keep their names only if all agree", {
  x <- cbind(u = c(a = 3, b = 1, c = 2), v = c(9, 4, 5))
  expect_like_base(list(each_margin(x, sort), each_margin(x, rank)), x = x)
  x[1, 2] <- 0
  expect_like_base(each_margin(x, sort), x = x)
})

test_that("apply finds FUN in the caller's frame, and behind an S4 generic", {
  x <- matrix(c(3, 1, 2, 6), 2)
  biggest <- max
  expect_like_base(apply(x, 1, "biggest"), x = x)
  skip_if_not_installed("Matrix")
  expect_like_base(apply(x, 1, Matrix::mean), x = x)
})

test_that("other functions take the host route, and ragged results do not", {
  skip_without_device()
  allow_host_route()
  x <- rbind(a = c(3, 1, 2), b = NA, c = c(1, 5, 4))
  calls <- expression(
    apply(x, 1, toString), apply(x, 1, which.max),
    apply(x, 1, range, simplify = FALSE), apply(array(x, c(3, 3, 2)), 3, var)
  )
  for (call in calls) {
    fallbacks <- count("host_fallbacks", got <- eval(call, list(x = to_device(x))))
    expect_same(to_host(got), eval(call))
    expect_identical(fallbacks, 1)
  }
  expect_equal(count("host_fallbacks", got <- apply(to_device(x), 1, sort)), 0)
  expect_identical(got, apply(x, 1, sort))
  expect_like_base(apply(x, 1, sum, 10), x = x, launches = FALSE)
  for (margin in list(3, c(1, 1), "rows", NA, c(-1, 2))) {
    expect_error(apply(to_device(x), margin, sum), "MARGIN", class = "gpufuse_error")
  }
})

test_that("the ranks of floats are doubles, whatever the size", {
  x <- matrix(c(3, 1, 1, 5, 4, 6), 3)
  for (least in c(0, 1e6)) {
    withr::local_options(gpufuse.min_length = least)
    for (FUN in c(rank, base::rank)) {
      ranks <- apply(to_device(x, "float"), 2, FUN)
      expect_identical(gpu_type(ranks), "double")
      expect_identical(ranks[], apply(x, 2, rank))
    }
  }
})
