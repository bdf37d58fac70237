values <- c(2.5, NA, 1, 7, 0.1, 0.1, 3, 0.1, -4, 8, 6, NA)
months <- c(5L, 7L, NA, 5L, 9L, 9L, 7L, 9L, 5L, 7L, 2L, 1L)
halves <- base::factor(rep(c("a", "c"), 6), c("c", "b", "a"))

test_that("split() gives device arrays with base R's values and names", {
  expect_like_base(split(x, g), x = stats::setNames(values, letters[1:12]), g = months)
  expect_like_base(split(x, halves), x = months)
  expect_like_base(split(x, halves, drop = TRUE), x = values)
  expect_like_base(split(x, addNA(months), drop = TRUE), x = values)
  expect_like_base(split(x, x %% 40), x = 1:100, downloads = Inf)
  expect_like_base(split(x, list(halves, 1:3)), x = values, launches = FALSE)
  expect_like_base(unsplit(split(x, halves), halves), x = values)
  expect_true(all(vapply(split(to_device(values), halves), is_gpu, NA)))
})

test_that("tapply() reduces each group", {
  for (f in list(sum, mean, var, sd)) {
    expect_like_base(tapply(x, g, f), x = values, g = months, tolerance = 1e-14)
    expect_like_base(tapply(x, g, f, na.rm = TRUE), x = values, g = months, tolerance = 1e-14)
  }
  expect_like_base(tapply(x, list(m = months, h = halves), sum, default = 0L), x = 1:12)
  expect_like_base(tapply(x > 1, halves, "mean", na.rm = TRUE), x = values, tolerance = 1e-15)
  expect_like_base(tapply(x, as.character(months), length, simplify = FALSE), x = values)
  expect_like_base(tapply(x, halves, function(v, k) k * range(v), 2), x = values)
  expect_like_base(tapply(x, halves, mean), x = replace(1:12, 3, Inf))
  expect_like_base(tapply(x, x %% 40, max), x = 1:100, downloads = Inf)
  expect_like_base(tapply(x, halves), x = values, launches = FALSE)
  expect_like_base(tapply(x, rep(NA, 12), sum), x = values, launches = FALSE)
  expect_error(tapply(to_device(values), 1:2, sum), "same length")
})

test_that("sums by group download only the sums", {
  withr::local_seed(1)
  g <- sample(c(NA, 1:9), 5000, TRUE)
  expect_like_base(tapply(x, g, sd), x = rnorm(5000, 1e6), tolerance = 1e-12)
  expect_like_base(x - ave(x, g), x = rep(0.1, 5000))
})

test_that("ave() spreads each group's answer over it", {
  expect_like_base(ave(x, g), x = matrix(1:12, 3), g = months, tolerance = 1e-15)
  expect_like_base(ave(x, halves, months, FUN = length), x = values)
  expect_like_base(ave(x, months, FUN = cumsum), x = values, tolerance = 1e-15)
  expect_like_base(ave(x, halves, FUN = max), x = 1:12)
  expect_like_base(ave(x, halves, FUN = function(v) v / 2), x = 1:12)
  expect_like_base(ave(x, x %% 2L, FUN = function(v) cut(v, 2)), x = 1:12)
  expect_like_base(ave(x), x = 1:12, launches = FALSE)
})

test_that("a function gets plain vectors for short groups on the host, except of floats", {
  withr::local_options(gpufuse.min_length = NULL)
  groups <- rep(1:2, c(5, 500))
  expect_equal(c(tapply(gpuVector(groups), groups, is_gpu)), c(`1` = FALSE, `2` = TRUE))
  expect_true(all(tapply(gpuVector(groups, type = "float"), groups, is_gpu)))
  expect_identical(tapply(gpuVector(1:12), halves, t.test), base::tapply(1:12, halves, t.test))
})

test_that("complete.cases() and na.omit() find the rows with no missing value", {
  M <- matrix(c(1, 2, NA, 4, NaN, 6, 7, 8), 4, dimnames = list(letters[1:4], NULL))
  expect_like_base(complete.cases(M), M = M)
  expect_like_base(complete.cases(M, v, c(1, NA, 1, 1)), M = M, v = 1:4)
  withr::with_options(
    list(gpufuse.fallback = "allow"),
    expect_like_base(complete.cases(v, data.frame(1:2)), v = c(NA, 1), launches = FALSE)
  )
  expect_like_base(na.omit(M), M = M)
  expect_like_base(na.omit(x), x = stats::setNames(values, letters[1:12]))
  expect_like_base(na.omit(x), x = 1:3)
  expect_error(complete.cases(to_device(M), 1:3), "same length", class = "gpufuse_error")
})

test_that("cmdscale() gives base R's points, up to their signs", {
  X <- as.matrix(USArrests[1:12, ])
  expect_like_base(abs(cmdscale(dist(X), 3)), X = X, tolerance = 1e-10, downloads = 2000)
  expect_like_base(cmdscale(dist(X), eig = TRUE)$GOF, X = X, tolerance = 1e-10)
})
