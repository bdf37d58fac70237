# Kernels take the fast path for several elements at once, and repeat them when one is a rare case.

rare <- c(
  0, -0, NA, NaN, Inf, -Inf, -1, 5e-324, 1e-310, 2^-1022, 1e-200, 1e200, 1.7e308, -1.7e308,
  663.9, 664, 709.78, 709.79, -708.5, -745.1, -745.2, -750, -1e20
)

# Ordinary values with each rare one among them, far enough apart to be alone in a batch.
sprinkled <- function(values) replace(values, seq_along(rare) * 1301, rare)

has_fast_path <- function(x) grepl("#define GF_HAS_FAST_PATH 1", gpu_explain(x)$source)

# expect_like_base(), where the kernel must have a fast path. For a reduction, `of` is its input.
expect_fast_path <- function(expr, ..., of = expr, tolerance = 0) {
  skip_without_device()
  lazy <- if (missing(of)) substitute(expr) else substitute(of)
  caller <- parent.frame()
  array <- suppressWarnings(eval(lazy, lapply(list(...), to_device), caller))
  expect(has_fast_path(array), paste(deparse1(lazy), "has no fast path"))
  eval.parent(substitute(expect_like_base(expr, ..., tolerance = tolerance)))
}

test_that("cheap arithmetic has no fast path", {
  skip_without_device()
  expect_false(has_fast_path(to_device(c(1, 2)) * 2 + 1))
})

test_that("exp() and log() are within an ulp over their whole range", {
  set.seed(1)
  expect_fast_path(exp(x), x = sprinkled(runif(3e4, -708, 663)), tolerance = 2.3e-16)
  x <- sprinkled(c(exp(runif(1e4, -700, 700)), runif(1e4, 0.5, 2), 1 + rnorm(1e4) * 1e-9))
  result <- expect_fast_path(log(x), x = x, tolerance = 2.3e-16)
  expect_lt(mean(result[] != suppressWarnings(log(x)), na.rm = TRUE), 0.01)
})

test_that("a value does not depend on whether its neighbours are rare", {
  skip_without_device()
  set.seed(2)
  f <- function(x) pnorm(x / 3) + dnorm(x) * exp(x) + log(x^2)
  x <- rnorm(5000, sd = 10)
  kept <- seq_along(x) %% 7 != 0
  mixed <- to_device(replace(x, !kept, NA))
  expect_true(has_fast_path(f(mixed)))
  expect_identical(f(mixed)[][kept], f(to_device(x))[][kept])
})

test_that("a fast path that is repeated leaves no trace", {
  set.seed(3)
  x <- sprinkled(runif(3e4))
  # exp(0) only makes the expression costly enough for a fast path.
  expect_fast_path(1 / (x / 3) * exp(zero), x = x, zero = numeric(3e4))
  expect_fast_path(1 / (x / -3) * exp(zero), x = x, zero = numeric(3e4))
  # The fast logarithm of 0 gives a finite number, and the root would then warn.
  expect_fast_path(sqrt(abs(log(x)) - 1e4), x = numeric(5000))
  x[!is.na(x) & abs(x) > 1] <- 1
  expect_fast_path(sum(exp(x), na.rm = TRUE), of = exp(x), x = x, tolerance = 1e-15)
  m <- matrix(x, 30)
  expect_fast_path(rowMeans(exp(m), na.rm = TRUE), of = exp(m), m = m, tolerance = 1e-15)
  expect_fast_path(which.max(exp(x)), of = exp(x), x = replace(x, 20000, 700))
})

test_that("sums are exact whether terms are smaller or larger than the sum so far", {
  skip_without_device()
  set.seed(4)
  for (x in list(runif(2e5), rnorm(2e5), 2^runif(2e5, -20, 20), sort(2^runif(2e5, -20, 20)))) {
    expect_equal(sum(to_device(c(x, 2^-20, -x))), 2^-20, tolerance = 1e-12)
  }
  expect_like_base(mean(x), x = rep(c(1e290, 1e300, 1e308), each = 1e4), tolerance = 1e-15)
})

test_that("quotients and roots have R's bits in the hardest cases", {
  set.seed(5)
  # Significands next to a power of two, and quotients and roots next to a tie.
  edges <- c(1 + 0:99 * 2^-52, 2 - 1:100 * 2^-52)
  b <- c(rep(edges, each = 200), runif(2e4, 1, 2)) * 2^sample(-400:400, 6e4, TRUE)
  a <- c(rep(edges, 200), b[-(1:4e4)] * round(runif(2e4), 2) + 2^-52)
  # The second term only makes the expression costly enough for a fast path.
  expect_fast_path(a / b + 0 * exp(-b), a = a, b = b)
  roots <- c(b, (1 + 1:2e4 * 2^-26)^2 + 2^-52, (2 - 1:2e4 * 2^-25)^2 - 2^-51)
  expect_fast_path(sqrt(x) + 0 * exp(-x), x = roots)
  expect_fast_path(sqrt(x) / rev(x), x = sprinkled(runif(3e4)))
})
