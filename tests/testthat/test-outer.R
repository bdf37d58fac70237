test_that("outer gives base R's types and shapes", {
  expect_like_base(list(outer(x, y), x %o% 1:2, outer(1:2, y, "*")), x = 1:3, y = c(a = 2L, b = NA))
  expect_like_base(list(outer(x, y, "+"), outer(x, y, `*`), outer(x, y, ">")), x = 1:3, y = 2:5)
  x <- matrix(1:6 / 2, 2, dimnames = list(r = c("a", "b"), c = NULL))
  expect_like_base(list(outer(x, y), outer(y, x)), x = x, y = c(u = 1, v = 2))
  expect_like_base(outer(x, 2), x = unname(x))
  expect_like_base(outer(x, y), x = numeric(), y = 1:2, launches = FALSE)
})

test_that("outer calls any function, by value or by a local name, with further arguments", {
  kernel <- function(a, b, h) exp(-(a - b)^2 / h)
  expect_like_base(
    list(outer(x, y, kernel, h = 2), outer(x, y, "kernel", 3)),
    x = 1:5 / 2, y = 1:70 / 9, tolerance = 1e-15
  )
  expect_like_base(outer(x, 1:2, paste), x = 1:3)
  skip_without_device()
  x <- gpuVector(1:3)
  expect_error(outer(x, x, function(a, b) 1), "do not match", class = "gpufuse_error")
  expect_error(outer(x, x, "*", 2), class = "gpufuse_error")
  expect_identical(gpu_type(outer(c(0.5, 2), gpuVector(1:3, type = "float"), "-")), "float")
})

test_that("a Vectorize()d function takes the host route, not a wait for each element", {
  allow_host_route()
  larger <- Vectorize(function(a, b) max(a, b))
  expect_identical(count("launches", got <- outer(gpuVector(1:30), 1:40, larger)), 0)
  expect_identical(got[], outer(1:30, 1:40, pmax))
})

test_that("a reduced outer product is never stored", {
  skip_without_device()
  withr::local_seed(1)
  density <- function(g, x) rowMeans(exp(-0.5 * (outer(g, x, "-") / 0.1)^2))
  expect_like_base(density(g, x), g = -30:30 / 10, x = rnorm(2000), tolerance = 1e-14)
  g <- gpuVector(seq(-3, 3, length.out = 500))
  x <- gpuVector(rnorm(1e4))
  huge <- outer(gpuVector(1, 2^20), gpuVector(2, 2^20), "+")
  expect_identical(huge[2^20, 2^20], 3)
  gpu_trim()
  withr::local_options(gpufuse.memory_limit = gpu_memory()$used + 2^24)
  expect_equal(sum(density(g, x)[]) * 6 / 499, sqrt(2 * pi) * 0.1, tolerance = 0.01)
})

test_that("sweep works on any margins of an array", {
  x <- matrix(1:6 / 2, 2, dimnames = list(r = c("a", "b"), c = NULL))
  expect_like_base(list(sweep(x, 1, s), sweep(x, "c", 1:3, "/"), sweep(x, 2, 2)), x = x, s = 1:2)
  expect_like_base(sweep(matrix(1:6, 2), 2, s, function(a, b, k) a + k * b, k = 2), s = c(1, 2, 3))
  x <- array(1:24 / 2, 2:4)
  for (margin in list(1, 2, 3, c(1, 3), c(3, 2), 3:1)) {
    s <- array(sin(seq_len(prod(dim(x)[margin]))), dim(x)[margin])
    expect_like_base(sweep(x, margin, s), x = x, s = s)
  }
})

test_that("sweep recycles and warns as base R does", {
  x <- matrix(1:12 / 2, 3)
  for (s in list(c(1, 2), c(1, 2, 3), 1:5 / 2, matrix(1:4 / 2, 2), matrix(1:4 / 2, 1))) {
    expect_like_base(sweep(x, 2, s), x = x, s = s)
    expect_like_base(sweep(x, 2, s, check.margin = FALSE), x = x, s = s)
  }
  skip_without_device()
  expect_error(sweep(gpuMatrix(x), 3, 1), "3 x 4", class = "gpufuse_error")
  expect_error(sweep(gpuVector(1:3), 1, 1), "dimensions", class = "gpufuse_error")
})
