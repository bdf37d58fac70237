values <- withr::with_seed(1, c(
  0, 1, -1, 0.5, -0.5, 1.5, 2.5, -3, 1e-300, 700, 710, -750, Inf, -Inf, NA, NaN,
  runif(200, -1, 1), rnorm(200, sd = 20)
))

test_that("exact functions give R's bits", {
  for (f in c(abs, sign, sqrt, floor, ceiling, trunc, round)) expect_like_base(f(x), x = values)
})

test_that("transcendental functions are within a few ulp, with R's NA, NaN and warnings", {
  functions <- c(
    exp, expm1, log, log1p, log2, log10, cos, sin, tan, acos, asin, atan,
    cosh, sinh, tanh, acosh, asinh, atanh
  )
  for (f in functions) expect_like_base(f(x), x = values, tolerance = 2e-15)
})

test_that("cospi, sinpi and tanpi are exact at multiples of a quarter or a half", {
  expect_like_base(list(cospi(x), sinpi(x)), x = c(-8:8 / 2, NA, Inf))
  expect_like_base(tanpi(x), x = c(-8:8 / 4, NA))
  expect_like_base(list(cospi(x), sinpi(x), tanpi(x)), x = 1:9 / 23, tolerance = 1e-14)
})

test_that("the gamma functions agree with R", {
  x <- c(1:20, 0.1, 2.5, 170.5, -0.3, -4.7, 0, -2, NA, NaN)
  expect_like_base(list(gamma(x), lgamma(x), digamma(x), trigamma(x)), x = x, tolerance = 1e-12)
})

test_that("logarithms of exact powers are whole", {
  expect_like_base(list(log10(x), log(x, 10)), x = cumprod(c(1, rep(10, 22))))
  expect_identical(log10(to_device(1 / cumprod(rep(10, 5))))[], -as.double(1:5))
  expect_like_base(list(log2(x), log(x, base = 2)), x = 2^(-1074:1023))
  expect_like_base(log(x, y), x = c(8, 2, 0, -1, NA, 1), y = c(3, 1, 0, 2, 5, 1), tolerance = 1e-15)
})

test_that("round and signif take digits", {
  x <- c(values, 0.15, 0.25, 0.35, 2.675, 1234.5, 1e15 + 0.5, seq(0.005, 3, by = 0.01))
  for (digits in c(-2, 0, 1, 2, 5, 14, 20, Inf)) {
    expect_like_base(round(x, digits), x = x)
    expect_like_base(signif(x, min(digits, 12)), x = x[!x %in% 1e-300])
  }
  expect_like_base(list(signif(x), round(x, digits = 1:2)), x = c(pi, 1e5 * pi))
})

test_that("integers and logicals give base R's types", {
  for (x in list(c(a = 15L, b = -4L, c = NA), c(TRUE, NA))) {
    expect_like_base(list(abs(x), sign(x), floor(x), round(x), round(x, -1), signif(x, 1)), x = x)
  }
})

test_that("every function works on floats", {
  expect_like_base(
    exp(x) + expm1(x) + log(x) + log1p(x) + log2(x) + log10(x) + cos(x) + sin(x) + tan(x) +
      acos(x) + asin(x) + atan(x) + cosh(x) + sinh(x) + tanh(x) + acosh(x + 1) + asinh(x) +
      atanh(x) + cospi(x) + sinpi(x) + tanpi(x) + abs(x) + sign(x) + sqrt(x) + floor(x) +
      ceiling(x) + trunc(x) + round(x) + round(x, 1) + signif(x, 2) + gamma(x) + log(x, 3),
    x = c(0.11, 0.32, 0.83, NA), type = "float", tolerance = 1e-5
  )
})

test_that("a warning is raised when other code reads the values", {
  skip_without_device()
  expect_warning(paste(sqrt(gpuVector(c(-1, 4)))), "NaNs produced")
})
