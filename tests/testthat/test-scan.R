# Long enough for several tiles on any device.
long <- 20011

scans <- function(x) list(cumsum(x), cumprod(x), cummin(x), cummax(x))

test_that("scans keep names, drop dim and give base R's types", {
  expect_like_base(scans(x), x = c(a = 2, b = -0.5, c = 4))
  expect_like_base(scans(x), x = matrix(c(3L, 1L, -2L, 5L), 2, dimnames = list(1:2, 1:2)))
  expect_like_base(scans(x), x = array(c(TRUE, FALSE, NA), 3, list(letters[1:3])))
  expect_like_base(scans(x), x = numeric(), launches = FALSE)
  expect_like_base(scans(x), x = logical(), launches = FALSE)
})

test_that("missing and infinite values last, across tiles too", {
  pairs <- list(c(Inf, -Inf), c(-Inf, NA), c(NA, NaN), c(0, Inf))
  for (special in c(NA, NaN, Inf, pairs)) {
    expect_like_base(scans(x), x = c(1, 2, special, 3))
    x <- rep(c(1, -1, 2, 0.5), length.out = long)
    x[c(700, 9000)] <- special
    expect_like_base(scans(x), x = x)
  }
  expect_like_base(scans(x), x = c(rep(1L, 5000), NA, rep(1L, 5000)))
  expect_like_base(lapply(scans(x), function(y) 1 / y[]), x = c(-0, 0, -0), downloads = Inf)
})

test_that("a NaN lasts until an NA, after which either may result", {
  # ?NaN allows both: R 4.2 keeps the NaN, and R 4.5 turns to NA.
  x <- rep(c(1, -1, 2, 0.5), length.out = long)
  for (x in list(c(1, 2, NaN, NA, 3), replace(x, c(700, 9000), c(NaN, NA)))) {
    got <- expect_like_base(scans(x), x = x, nan = FALSE)
    before <- seq_len(match(NA, x) - 1)
    expect_same(lapply(to_host(got), `[`, before), scans(x[before]))
  }
})

test_that("scans have the range and accuracy of long doubles", {
  expect_like_base(cumsum(x), x = c(1e308, 1e308, -1e308, -1e308))
  expect_like_base(cumprod(x), x = c(1e200, 1e200, 1e-300), tolerance = 1e-15)
  set.seed(1)
  expect_like_base(cumsum(x), x = runif(long), tolerance = 3e-16)
  expect_like_base(cumprod(x), x = exp(rnorm(long) / 10), tolerance = 3e-16)
  expect_like_base(cumsum(x), x = rnorm(3e5), tolerance = 3e-16, scaled = TRUE)
  expect_like_base(cumsum(x), x = runif(long), type = "float", tolerance = 1e-7)
})

test_that("a sum of non-negative values never decreases", {
  skip_without_device()
  set.seed(2)
  # Just below a tie, where the order of tiny additions decides the rounding.
  for (gap in c(40, 700, 5000, 12000)) {
    x <- c(1, 2^-53 - gap * 2^-106, runif(long, 0.5, 0.6) * 2^-106)
    expect_false(is.unsorted(cumsum(to_device(x))[]))
  }
  expect_false(is.unsorted(cumsum(to_device(rexp(long)^20 * (runif(long) < 0.5)))[]))
})

test_that("scans carry on across the links of a chain of tiles", {
  skip_without_device()
  set.seed(5)
  # Three links on a GPU.
  n <- 3e6 + 1
  x <- sample(-1000:1000, n, TRUE)
  for (y in list(x, x / 8, replace(x / 8, 2e6, NA))) {
    expect_like_base(list(cumsum(y), cummax(y)), y = y)
  }
  columns <- matrix(x[-1] / 8, ncol = 2)
  expect_same(cpp_scan(columns, "cumsum", nrow(columns))[], c(apply(columns, 2, cumsum)))
  tiny <- runif(n, 0.5, 0.6) * 2^-106
  for (gap in c(5.4e5, 8.2e5, 1.2e6)) {
    expect_false(is.unsorted(cumsum(to_device(c(1, 2^-53 - gap * 2^-106, tiny)))[]))
  }
})

test_that("an integer sum is NA from its first overflow on, with a warning", {
  most <- .Machine$integer.max
  expect_like_base(cumsum(x), x = c(most, 1L, -5L))
  expect_like_base(cumsum(x), x = c(-most, -1L, 5L))
  expect_like_base(cumsum(x), x = c(most, NA, most))
  expect_like_base(cumsum(x), x = c(-most, integer(long), most, most, -most, integer(long), -most))
  expect_like_base(cumsum(x), x = c(integer(long), most, 1L, -most, integer(long)))
})

test_that("a scan fuses its input", {
  x <- seq_len(long) / 8
  expect_like_base(cumsum(x * 2 + 1), x = x)
  expect_like_base(cummax(t(x)), x = matrix(sin(1:6000), 60))
  doubled <- to_device(x) * 2 + 1
  cumsum(doubled)
  expect_identical(cpp_location(doubled), "lazy")
})

test_that("columns of any length are scanned apart", {
  skip_without_device()
  set.seed(3)
  for (rows in c(1, 2, 7, 15, 16, 100, 959, 960, 961, 3840, 3841, 9000)) {
    count <- rows * (2 + 9000 %/% rows)
    x <- matrix(sample(c(-8:40, NA), count, TRUE, c(rep(1, 49), 9 / rows)), rows)
    for (name in c("cumsum", "cummin")) {
      expect_same(cpp_scan(x, name, rows)[], c(apply(x, 2, name)))
      expect_same(cpp_scan(abs(x) / 4, name, rows)[], c(apply(abs(x) / 4, 2, name)))
    }
  }
})

test_that("which() finds TRUE and skips NA", {
  expect_like_base(which(x), x = c(a = TRUE, b = NA, c = FALSE, d = TRUE))
  expect_like_base(which(x, useNames = FALSE), x = c(a = TRUE, b = FALSE))
  expect_like_base(which(x), x = c(a = FALSE, b = NA))
  expect_like_base(which(x), x = logical(), launches = FALSE)
  set.seed(4)
  for (cut in c(-9, 0, 3)) expect_like_base(which(x > cut), x = c(rnorm(long), NA, 5), cut = cut)
  expect_error(which(to_device(c(1, 0))), "not logical", class = "gpufuse_error")
})

test_that("which() gives array indices", {
  x <- matrix(c(TRUE, NA, TRUE, FALSE, TRUE, TRUE), 2)
  expect_like_base(which(x, arr.ind = TRUE), x = x)
  expect_like_base(which(x, arr.ind = TRUE), x = x & FALSE)
  dimnames(x) <- list(one = c("a", "b"), two = NULL)
  expect_like_base(which(x, arr.ind = TRUE), x = x)
  expect_like_base(which(x, arr.ind = TRUE, useNames = FALSE), x = x)
  expect_like_base(which(x, arr.ind = TRUE), x = array(1:24 %% 5 == 0, 2:4))
  expect_like_base(which(x, arr.ind = TRUE), x = array(c(FALSE, TRUE), 2, list(c("a", "b"))))
  expect_like_base(which(x, arr.ind = TRUE), x = c(a = TRUE))
})
