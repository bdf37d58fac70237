test_that("gpu_map() is mapply()", {
  skip_without_device()
  f <- function(x, y, k) if (is.na(x) || x > y) x * k else y
  x <- c(a = 1, b = NA, c = 5, d = -2)
  want <- mapply(f, x, y = c(2, 3), MoreArgs = list(k = 2))
  expect_gt(count("launches", got <- gpu_map(f, x, y = c(2, 3), MoreArgs = list(k = 2))), 0)
  expect_identical(got, want)

  got <- gpu_map(f, gpuVector(x), y = c(2, 3), MoreArgs = list(k = 2))
  expect_true(is_gpu(got))
  expect_identical(got[], want)
  expect_warning(gpu_map(f, x, y = c(1, 2, 3), MoreArgs = list(k = 2)), "not a multiple")

  pair <- function(x) c(low = x - 1, high = x + 1)
  expect_identical(gpu_map(pair, x), mapply(pair, x))
  expect_identical(gpu_map("+", 1:3, TRUE), 2:4)
  expect_identical(gpu_map(sqrt, numeric()), list())
})

test_that("the result's type is that of the branches taken", {
  skip_without_device()
  f <- function(x) if (x > 2) 0.5 else if (x > 1) 2L else NA
  for (x in list(c(1, 1), c(1, 2), c(3, 2))) expect_identical(gpu_map(f, x), mapply(f, x))
})

test_that("floats are computed as doubles and stay floats", {
  skip_without_device()
  got <- gpu_map(function(x) (x + 1e10) - 1e10, gpuVector(c(0.5, 2), type = "float"))
  expect_identical(gpu_type(got), "float")
  expect_identical(got[], c(0.5, 2))
})

test_that("R's warnings come through", {
  skip_without_device()
  f <- function(x) sum(sqrt(x) + seq_len(abs(x)) * 1:2)
  expect_silent(gpu_map(f, c(2, 4)))
  expect_warning(gpu_map(f, c(2, -4)), "NaNs produced")
  expect_warning(gpu_map(f, c(2, 3)), "not a multiple of shorter object length")
})

test_that("small work and other types run in R", {
  withr::local_options(gpufuse.min_length = 100, gpufuse.fallback = "allow")
  expect_equal(count("launches", got <- gpu_map(function(x) x + 1, 1:3)), 0)
  expect_identical(got, c(2, 3, 4))
  expect_identical(gpu_map(nchar, rep("ab", 200)), mapply(nchar, rep("ab", 200)))
})

test_that("a few calls of a function that loops are worth the device", {
  skip_without_device()
  withr::local_options(gpufuse.min_length = NULL)
  series <- function(a) {
    total <- 0
    for (i in 1:100) total <- total + a / i
    total
  }
  expect_gt(count("launches", got <- gpu_map(series, 1:50)), 0)
  expect_equal(got, sapply(1:50, series))
  expect_gt(count("launches", apply(gpuMatrix(1:50), 1, series)), 0)
})

test_that("bad arguments are errors", {
  expect_error(gpu_map(1, 1:3), "`f` must be a function", class = "gpufuse_error_argument")
  expect_error(gpu_map(sqrt), "at least one vector", class = "gpufuse_error_argument")
  expect_error(gpu_map(sqrt, 1, MoreArgs = 2), "must be a list", class = "gpufuse_error_argument")
})
