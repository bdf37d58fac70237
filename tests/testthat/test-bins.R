test_that("tabulate counts few and many bins", {
  withr::local_seed(1)
  for (bins in c(1, 5, 129, 4096, 4097, 1e5)) {
    x <- c(sample(bins, 30000, TRUE), NA, 0L, -3L)
    expect_like_base(list(tabulate(x), tabulate(x, 3), tabulate(x, bins + 2)), x = x)
  }
  expect_like_base(tabulate(x), x = c(2.7, NA, 0.5, 4))
  expect_like_base(tabulate(x, 2), x = c(1, Inf))
  expect_like_base(tabulate(x), x = c(NA, -1L))
  expect_like_base(tabulate(x, 0), x = 1:3, launches = FALSE)
  skip_without_device()
  expect_error(tabulate(gpuVector(TRUE)), "numeric", class = "gpufuse_error")
  expect_error(tabulate(gpuVector(1:3), -1), "nbins", class = "gpufuse_error")
})

test_that("findInterval agrees with base R for every kind of end", {
  withr::local_seed(2)
  x <- c(-Inf, Inf, NA, NaN, -20:20 / 2)
  either <- c(FALSE, TRUE)
  flags <- expand.grid(rightmost.closed = either, all.inside = either, left.open = either)
  tables <- list(1, c(1, 1), c(-2, 3), c(-Inf, 0, Inf), c(1, 1, 2, 2), sort(rpois(1000, 3)) - 2)
  for (vec in tables) {
    expect_like_base(do.call(Map, c(findInterval, list(list(x), list(v)), flags)), x = x, v = vec)
  }
  expect_like_base(findInterval(x, c(2L, 5L)), x = c(a = 1L, b = NA, c = 5L))
  expect_like_base(findInterval(c(0.5, 7), v), v = 1:9)
  expect_like_base(findInterval(x, sort(sin(1:5000))), x = matrix(rnorm(7e4), 100))
  expect_like_base(findInterval(x, numeric(), all.inside = TRUE), x = c(1, NA))
  skip_without_device()
  for (vec in list(c(2, 1), c(1, NA), NA_real_, gpuVector(c(1, 3, 2)), gpuVector(c(1, NA)))) {
    expect_error(findInterval(gpuVector(1), vec), "sorted", class = "gpufuse_error")
  }
})

test_that("tabulate counts frequent values among many bins", {
  x <- withr::with_seed(2, sample(20000, 1e5, TRUE, prob = (20000:1)^-1.5))
  expect_like_base(list(tabulate(x), tabulate(sort(x))), x = x)
})

test_that("findInterval searches many breaks, however they are spread", {
  withr::local_seed(3)
  spreads <- list(
    rnorm(3000), c(-Inf, rcauchy(3000)^3, Inf), c(-Inf, -Inf, 1:3000), rep(2, 3000),
    c(round(runif(3000) * 9), 1e308, 1e308, -1e308, -1e308), runif(3000) * 1e-320
  )
  for (breaks in lapply(spreads, sort)) {
    x <- c(breaks, sample(breaks) * runif(length(breaks), 0.9, 1.1), -Inf, Inf, NA, 0)
    expect_like_base(
      list(findInterval(x, b, TRUE), findInterval(x, b, TRUE, left.open = TRUE)),
      x = x, b = breaks
    )
  }
})
