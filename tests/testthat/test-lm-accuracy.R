skip_without_device()
local_long_columns()
d <- model_data()

test_that("dependent columns get base R's rank, pivot and NA coefficients", {
  # The host reflects each dependent column.
  fit <- expect_like_base_model(
    lm(y ~ x + I(2 * x) + u + I(0 * u) + f, d),
    row_numbers = 10, keep = within_rank
  )
  expect_identical(fit$qr$pivot, c(1L, 2L, 4L, 6L, 7L, 3L, 5L))
  expect_base_errors(lm(y ~ x + I(2 * x), d, singular.ok = FALSE))
})

test_that("fits have the accuracy of QR", {
  # Copies of Longley's rows have the same solution. NIST has certified it, in other units.
  copies <- longley[rep(1:16, 1000), ]
  fit <- expect_like_base_model(coef(fit), lm(Employed ~ ., copies))
  expect_equal(fit[[1]], -3482.25863459582, tolerance = 1e-10)
  # The normal equations would leave no digit of these.
  x <- outer(d$u, 0:11, "^")
  y <- rowSums(x)
  ones <- expect_like_base_model(coef(fit), lm.fit(x, y, tol = 1e-12), tolerance = 1e-6)
  expect_lt(max(abs(ones - 1)), 1e-6)
  expect_like_base_model(lm(y ~ poly(x, 12), d), tolerance = 1e-8)
})

test_that("there may be fewer rows than columns", {
  withr::local_seed(4)
  x <- matrix(rnorm(6000), 50)
  expect_like_base_model(coef(lm.fit(x, d$y[1:50])), row_numbers = Inf)
})

test_that("a model matrix that is too large for the device is streamed", {
  withr::local_options(gpufuse.memory_limit = 1e6)
  # What does not fit is held by the host.
  expect_like_base_model(hatvalues(fit), lm(y ~ f * x + o, d), row_numbers = Inf)
  expect_like_base_model(lm(y ~ f * x + o, d), row_numbers = Inf)
  expect_like_base_model(
    lm(y ~ f + I(x + 2000) + u + I(2 * u) + o, d),
    row_numbers = Inf, keep = within_rank
  )
})
