summaries <- function(x, ...) {
  list(sum(x, ...), mean(x, ...), min(x, ...), max(x, ...), range(x, ...))
}

test_that("summaries agree with base R across work-group edges", {
  withr::local_seed(1)
  for (n in c(1, 2, 63, 64, 65, 255, 257, 4097, 70001, 1234567)) {
    expect_like_base(summaries(x), x = rnorm(n, 1), tolerance = 4e-16)
    expect_like_base(summaries(x), x = sample(1000L, n, TRUE))
  }
})

test_that("NA, NaN and infinities behave as in base R", {
  cases <- list(
    c(1, NA, 3), c(1, NaN, 3), c(NA_real_, NA), c(Inf, 1), c(Inf, -Inf), c(Inf, -Inf, NA),
    c(-Inf, rep(1, 5000)), c(2L, NA), c(NA_integer_, NA), c(TRUE, NA, FALSE), c(0, Inf)
  )
  for (x in cases) {
    for (na.rm in c(FALSE, TRUE)) {
      expect_like_base(summaries(x, na.rm = na.rm), x = x, nan = na.rm || !anyNA(x) || !Inf %in% x)
      expect_like_base(prod(x, na.rm = na.rm), x = x)
    }
    expect_like_base(anyNA(x), x = x)
  }
  expect_like_base(max(x), x = c(NaN, NA, NaN))
  expect_like_base(range(x, finite = TRUE), x = c(Inf, 2, NA, -1))
})

test_that("sums and products keep what R's long double keeps", {
  expect_like_base(list(sum(x), mean(x)), x = c(1e308, 1e308, -1e308))
  expect_like_base(mean(x), x = c(1e308, 1e308))
  expect_like_base(sum(x), x = c(1e16, rep(1, 999), -1e16))
  for (value in c(0.1, 1 / 3, 1e9 + 0.7)) expect_like_base(mean(x), x = rep(value, 100003))
  expect_like_base(prod(x), x = c(1e200, 1e200, 1e-300), tolerance = 3e-16)
  expect_like_base(prod(x), x = 1 + sin(1:50000) / 100, tolerance = 1e-15)
  expect_like_base(prod(x), x = 1:20)
  expect_like_base(sum(x), x = rep(.Machine$integer.max, 3))
})

test_that("any and all use three-valued logic", {
  cases <- list(c(TRUE, NA), c(FALSE, NA), TRUE, FALSE, c(NA, NA), -1:1, c(-1, 0, 1))
  for (x in cases) {
    expect_like_base(list(any(x), all(x), any(x, na.rm = TRUE), all(x, na.rm = TRUE)), x = x)
  }
})

test_that("several arguments and empty ones combine as in base R", {
  expect_like_base(
    list(sum(x, 2L, y), max(x, 0.5, y), range(x, y, NULL)), x = 1:4, y = c(TRUE, FALSE)
  )
  expect_like_base(list(sum(x, 0.5), prod(x, x)), x = 1:4)
  expect_like_base(list(summaries(x), prod(x), any(x > 0)), x = numeric(), launches = FALSE)
})

test_that("floats are summed in double", {
  expect_like_base(summaries(x), x = 1 + sin(1:1e5), type = "float", tolerance = 1e-13)
})

test_that("a reduction fuses recycled input of any shape, and repeats its result", {
  withr::local_seed(2)
  for (rows in c(2, 100, 30000)) {
    x <- rnorm(60000, 1)
    expect_like_base(sum(x * w), x = x, w = runif(rows), tolerance = 1e-15)
  }
  x <- gpuVector(rnorm(3e5))
  expect_length(unique(replicate(5, sum(x))), 1)
})

test_that("unusual arguments mean what they mean in base R", {
  # R 4.5 refuses an `na.rm` that does not read as one TRUE or FALSE, and R 4.2 takes it.
  for (na.rm in list(NA, 1, 0, "yes", NULL, c(TRUE, FALSE))) {
    for (f in c(sum, max)) {
      expect_like_base(tryCatch(f(x, na.rm = na.rm), error = conditionMessage), x = c(2, NA, 3))
    }
  }
  expect_like_base(range(x, finite = 1), x = c(Inf, 2, 5, -1))
  expect_like_base(sum(x, NULL), x = 1:4)
  allow_host_route()
  x <- gpuVector(c(2, 9, 10))
  expect_identical(range(x, "1"), c("1", "9"))
  expect_identical(range(x, list("3")), c("10", "9"))
})

test_that("integers are summed exactly, with or without their missing values", {
  x <- c(rep(.Machine$integer.max, 5e6), NA, 1L - .Machine$integer.max, 3L)
  expect_like_base(list(sum(x), mean(x), sum(x, na.rm = TRUE), mean(x, na.rm = TRUE)), x = x)
})
