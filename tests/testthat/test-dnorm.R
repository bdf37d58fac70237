test_that("gpu_dnorm is as accurate as stats::dnorm into the far tails", {
  skip_without_device()
  x <- c(seq(-47, 47, length.out = 20001), 1e-200, 1e200)
  for (log in c(FALSE, TRUE)) {
    launched <- count("launches", got <- gpu_dnorm(x, 0.1, 1.2, log))
    expect_gt(launched, 0)
    expect_same(got, stats::dnorm(x, 0.1, 1.2, log), tolerance = 1e-14)
  }
})

test_that("special values and invalid parameters match stats::dnorm", {
  values <- c(0, 1, -2, 1e-320, 1e308, Inf, -Inf, NA, NaN)
  p <- expand.grid(x = values, mean = values, sd = values)
  for (log in c(FALSE, TRUE)) {
    expect_like_base(dnorm(x, m, s, log), x = p$x, m = p$mean, s = p$sd, tolerance = 1e-14)
  }
  expect_warning(expect_identical(gpu_dnorm(c(1, 2), sd = -1), c(NaN, NaN)), "NaNs produced")
  expect_identical(gpu_dnorm(c(0, 1), sd = 0), c(Inf, 0))
})

test_that("host vectors stream in chunks, recycled, whatever the number of threads", {
  withr::local_seed(1)
  x <- sample(c(-3:3, NA), 700001, TRUE)
  mean <- rnorm(1234)
  sd <- runif(700001, 0.5, 2)
  for (threads in c(1, 2)) {
    withr::local_options(gpufuse.threads = threads)
    expect_same(gpu_dnorm(x, mean, sd), stats::dnorm(x, mean, sd), tolerance = 1e-14)
  }
  expect_same(gpu_dnorm(1, sd = sd), stats::dnorm(1, sd = sd), tolerance = 1e-14)
  expect_same(gpu_dnorm(1), stats::dnorm(1), tolerance = 1e-14)
})

test_that("the result has the attributes that stats::dnorm gives", {
  M <- matrix(c(1, 2, 3, 4), 2, dimnames = list(c("a", "b"), NULL))
  expect_same(gpu_dnorm(M), stats::dnorm(M), tolerance = 1e-14)
  expect_same(gpu_dnorm(c(k = 1), M), stats::dnorm(c(k = 1), M), tolerance = 1e-14)
  expect_like_base(dnorm(x), x = M, tolerance = 1e-14)
  expect_identical(gpu_dnorm(integer()), numeric())
  allow_host_route()
  expect_same(gpu_dnorm(stats::ts(1:3)), stats::dnorm(stats::ts(1:3)), tolerance = 1e-14)
})

test_that("type chooses the precision", {
  expect_same(gpu_dnorm(c(0.5, 2), type = "float"), stats::dnorm(c(0.5, 2)), tolerance = 1e-6)
  expect_identical(gpu_type(gpu_dnorm(gpuVector(1:3), type = "float")), "float")
  expect_identical(gpu_type(dnorm(gpuVector(1:3, type = "float"), 0.1)), "float")
})

test_that("a log-likelihood reads its data in place, and new parameters need no new kernel", {
  skip_without_device()
  withr::local_seed(2)
  host <- rnorm(2e5, 1, 2)
  x <- gpuVector(host)
  loglik <- function(p, x) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE))
  loglik(c(0, 0), x)
  gpu_trim()
  gpu_stats(reset = TRUE)
  before <- gpu_memory()$used
  expect_equal(loglik(c(2, 1), x), loglik(c(2, 1), host), tolerance = 1e-14)
  expect_lt(gpu_memory()$peak - before, 8 * length(host) / 4)
  expect_equal(optim(c(0, 1), loglik, x = x)$par, optim(c(0, 1), loglik, x = host)$par)
  expect_identical(
    gpu_stats()[c("compiles", "bytes_uploaded")], list(compiles = 0, bytes_uploaded = 0)
  )
})

test_that("bad arguments are named", {
  expect_error(gpu_dnorm("a"), "`x` must be numeric", class = "gpufuse_error_type")
  expect_error(
    gpu_dnorm(1, sd = factor(1)), "`sd` must be numeric.*factor", class = "gpufuse_error"
  )
  expect_error(gpu_dnorm(1, log = NA), "`log` must be TRUE or FALSE", class = "gpufuse_error")
  expect_error(gpu_dnorm(1, type = "half"), "`type` must be one of", class = "gpufuse_error")
})
