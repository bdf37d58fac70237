test_that("results have the shapes that replicate() gives", {
  skip_without_device()
  k <- 2
  m <- matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))
  for (expr in alist(
    c(a = k), c(a = k, b = NA), m, matrix(k, k, 3), seq_len(k - 2),
    list(a = k > 1, b = list(m, "text", NULL), c = if (k > 1) NA_integer_ else 0.5)
  )) {
    for (simplify in if (identical(expr, quote(m))) list("array", TRUE, FALSE) else "array") {
      launches <- count("launches", got <- eval(bquote(gpu_replicate(3, .(expr), simplify))))
      expect_identical(got, eval(bquote(replicate(3, .(expr), simplify))))
      expect_gt(launches, 0)
    }
  }
  expect_identical(gpu_replicate(0, k), list())
})

test_that("results of varying length, and names that only R knows, come through", {
  got <- expect_same_anywhere(gpu_replicate(40, runif(rpois(1, 3))))
  expect_gt(length(unique(lengths(got))), 3)
  x <- c(a = 1, b = 2, c = 3)
  expect_same_anywhere(gpu_replicate(5, sample(x)))
  quantiles <- function(k) list(quantile(1:9 * k, c(0, 0.025, 1 / 3, 1)), quantile(k)[["50%"]])
  expect_identical(gpu_map(quantiles, 1:2), mapply(quantiles, 1:2))
  f <- function(n) list(n = n, run = seq_len(n))
  expect_identical(gpu_map(f, c(a = 1, b = 3)), mapply(f, c(a = 1, b = 3)))
  X <- matrix(c(1, 3), 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(apply(to_device(X), 1, f), apply(X, 1, f))
})

test_that("a replicate depends only on the seed and its number", {
  first <- function(n) gpu_replicate(n, mean(rnorm(5)))[1:3]
  expect_identical(seeded(first(3)), seeded(first(3000)))
  expect_false(any(first(3) == first(3)))
  withr::local_options(gpufuse.min_length = NULL)
  expect_equal(count("launches", small <- seeded(first(5))), 0)
  expect_equal(small, seeded(on_host(first(3))))
})

test_that("a long loop moves to the device after its first replicates", {
  skip_without_device()
  withr::local_options(gpufuse.min_length = NULL)
  simulate <- function(n) seeded(gpu_replicate(n, mean(rnorm(5))))
  expect_gt(count("launches", got <- simulate(1e6)), 0)
  expect_equal(got[1:9], simulate(9))
  expect_equal(var(got), 0.2, tolerance = 0.01)
})

test_that("what does not compile runs in R with the same numbers", {
  skip_without_device()
  allow_host_route()
  expect_message(
    got <- seeded(gpu_replicate(4, mean(rnorm(5)) * nchar(Sys.Date() > 0) / 4)),
    class = "gpufuse_not_compiled"
  )
  expect_equal(got, seeded(gpu_replicate(4, mean(rnorm(5)))))
})

test_that("only the calls that give up are repeated in R, with their own numbers", {
  skip_without_device()
  allow_host_route()
  # A subscript that turns out negative gives up.
  f <- function(i) c(low = 1L, high = 2L) * sum((1:3)[i]) + rpois(1, 5)
  i <- rep(c(1, 2, -1), 1200)
  expect_message(expect_same_anywhere(gpu_map(f, i)), "Some calls are repeated in R")
  expect_equal(count("host_fallbacks", gpu_map(f, i)), 1)
  expect_same_anywhere(gpu_map(f, gpuVector(i[1:3])))

  calls <- 0
  noted <- function(x) {
    calls <<- calls + 1
    x
  }
  unlucky <- function(instead) {
    u <- runif(1)
    if (u > 0.2) u else tryCatch(c(1, 2)[[ceiling(1 / u)]], error = function(error) instead)
  }
  suppressMessages({
    got <- expect_same_anywhere(gpu_replicate(50, unlucky(noted(NA))))
    expect_equal(calls, 2 * sum(is.na(got)))
    expect_gt(calls, 0)
    expect_type(expect_same_anywhere(gpu_replicate(50, unlucky(NULL))), "list")
  })
})

test_that("apply(), an evaluator and a search repeat single calls too", {
  skip_without_device()
  allow_host_route()
  f <- function(x) sum(x[if (x[1] > 1) -1 else 1]) + runif(1)
  X <- matrix(c(0, 1, 2, 4, 5, 6), 3)
  expect_message(expect_same_anywhere(apply(to_device(X), 1, f)), "Some calls")
  expect_same_anywhere(gpu_evaluator(f)(X))

  some <- function(x) -sum(x[if (x[1] > 1) -1 else 1]^2) + runif(1)
  none <- function(x) -(if (x[1] > 1) sum(x[-1]^2) else x[1]^2) + runif(1)
  expect_message(got <- real_ga(some, maxiter = 12, runs = 2), "Some calls")
  expect_identical(got@evaluation, "compiled")
  expect_equal(got@summary, real_ga(none, maxiter = 12, runs = 2)@summary)
  # A GPU finishes one generation while it breeds the next.
  local_gpu()
  expect_equal(real_ga(some, maxiter = 12, runs = 2)@summary, got@summary)
})

test_that("the first error is raised, however many calls fail", {
  skip_without_device()
  f <- function(i) if (i > 700) stop("too large: ", i) else i
  expect_error(gpu_map(f, 1:1000), "too large: 701")
  expect_error(gpu_map(f, 1:9000), "too large: 701")
})

test_that("bad arguments are errors", {
  expect_error(gpu_replicate(-1, 1), "`n`", class = "gpufuse_error")
  expect_error(gpu_replicate(2), "`expr`", class = "gpufuse_error_argument")
  expect_error(gpu_replicate(2, 1, "yes"), "`simplify`", class = "gpufuse_error_argument")
})
