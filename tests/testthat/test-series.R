set.seed(5)
walk <- cumsum(rnorm(3001))
gaps <- replace(walk, c(2, 700:760, 1500, 2999), c(NA, NaN))
monthly <- ts(cbind(a = walk[1:600], b = rnorm(600)), 1990, frequency = 12)

test_that("moving sums have base R's bits", {
  for (weights in list(2, runif(4), runif(37), runif(3001))) {
    expect_core(stats::filter(walk, weights), "moving_sums")
    expect_core(stats::filter(gaps, weights, sides = 1), "moving_sums")
    expect_core(stats::filter(walk, weights, circular = TRUE), "moving_sums")
  }
  expect_core(stats::filter(monthly, 1:3, sides = 1, circular = TRUE), "moving_sums")
  expect_core(stats::filter(c(1, Inf, -Inf, 2, NA, 3, 4), c(1, 1)), "moving_sums")
  expect_core(stats::filter(1:20, c(1, NA)))
  expect_core(stats::filter(1:3, 1:4))
})

test_that("recursive filters match base R, and stop at a missing value", {
  for (weights in list(0.94, 1, -1.001, c(0.5, 0.2, -0.1), c(1.98, -0.9801, 0))) {
    expect_core(stats::filter(walk, weights, "recursive", init = weights), "recur", 1e-10, TRUE)
  }
  expect_core(stats::filter(monthly, 0.5, "recursive"), "recur", 1e-14, TRUE)
  expect_core(stats::filter(gaps[-2], 0.5, "recursive"), "recur", 1e-14, TRUE)
  expect_core(stats::filter(c(NaN, walk), 0.5, "recursive"))
  expect_core(stats::filter(walk, 0.5, "recursive", init = NA))
  allow_host_route()
  expect_core(stats::filter(walk, 2, "recursive"))
  expect_core(stats::filter(replace(walk, 9, Inf), 0.5, "recursive"))
  expect_core(stats::filter(walk, rep(0.01, 70), "recursive"))
})

test_that("correlograms match base R", {
  expect_core(acf(walk, plot = FALSE), "lagged_products", 1e-12)
  expect_core(acf(gaps, 3000, "covariance", FALSE, na.pass), "lagged_products", 1e-12, TRUE)
  expect_core(acf(monthly, plot = FALSE, demean = FALSE), "lagged_products", 1e-12, TRUE)
  expect_core(ccf(walk, rev(walk), plot = FALSE), "lagged_products", 1e-12, TRUE)
  expect_core(acf(rep(1L, 50), plot = FALSE), "lagged_products")
  expect_core(pacf(monthly[, 1], plot = FALSE), "lagged_products", 1e-10, TRUE)
  expect_core(acf(gaps, plot = FALSE))
})

test_that("periodograms and convolutions match base R", {
  expect_core(spec.pgram(monthly[, 2], c(3, 3), plot = FALSE), "Fourier", 1e-11, TRUE)
  expect_core(convolve(walk[1:600], walk[601:1200]), "Fourier", 1e-11, TRUE)
})

test_that("running medians are base R's", {
  for (k in c(1, 3, 8, 41, 3001)) expect_core(runmed(walk, k), "find_medians")
  expect_core(runmed(round(walk), 21, "constant"), "find_medians")
  expect_core(runmed(c(1:20, Inf, -Inf, 5L), 5, "keep"), "find_medians")
  expect_core(runmed(monthly[, 1], 13), "find_medians")
  for (action in c("+Big_alternate", "-Big_alternate")) {
    for (ends in c("median", "constant")) {
      expect_core(runmed(gaps, 21, ends, na.action = action), "find_medians")
    }
  }
  expect_core(runmed(gaps, 21, na.action = "fail"))
  expect_core(runmed(walk, -1))
})

test_that("arithmetic on a series keeps its times", {
  a <- monthly[, 1]
  b <- monthly[, 2]
  expect_core(sqrt(abs(a)) * 2, ".")
  expect_core(a - b > walk[1:600], ".")
  expect_core(-monthly / 2, ".")
  expect_core(list(is.na(a), cumsum(a), range(a), mean(a), median(a)), ".", 1e-13, TRUE)
  expect_core(monthly[, 2] + 1, ".")
  expect_core(a + stats::lag(b))
  expect_core(monthly + a)
  expect_core(a + 1:7)
})
