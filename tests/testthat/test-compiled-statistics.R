samples <- withr::with_seed(1, matrix(round(stats::rnorm(6 * 12), 1), 6))
with_gaps <- replace(samples, c(2, 9, 21), c(NA, NaN, NA))

test_that("variances and correlations follow `use` and `method`", {
  expect_compiled(with_gaps,
    var(x), var(x + 1e9, na.rm = TRUE), sd(x > 0, na.rm = TRUE), var(x[1]), var(c(x[12], Inf)),
    cor(x, rev(x)), cov(x, 1:12, use = "complete"), var(x, x^2, na.rm = TRUE),
    cor(x, x^2, use = "pairwise", method = "spearman"),
    cor(x, x^2, use = "complete.obs", method = "kendall"),
    cor(matrix(x, 6), use = "complete.obs"),
    tolerance = 1e-11
  )
  expect_compiled(samples,
    var(matrix(x, 4)), cov(matrix(x, 4), 4:1), cor(cbind(a = x, b = x^3), 1:12)["b", 1],
    cor(matrix(x, 6), method = "spearman"),
    tolerance = 1e-11
  )
})

test_that("an outlier in the first pair costs a correlation no accuracy", {
  y <- withr::with_seed(2, stats::rnorm(1e5))
  expect_applies(function(a) cov(c(a, y), c(-a, y)), cbind(c(1e3, 1e8)), tolerance = 1e-12)
})

test_that("order statistics have R's values and types", {
  expect_compiled(with_gaps,
    median(x), median(as.integer(x * 10), na.rm = TRUE), median(x[x > 9], na.rm = TRUE),
    mean(x, trim = 0.2), mean(x, trim = 0.3, na.rm = TRUE), IQR(x, na.rm = TRUE, type = 6),
    sort(x, na.last = TRUE), order(x > 0, -x), order(x, na.last = NA), sort(x, partial = 3)[3],
    tolerance = 1e-12
  )
  probs <- c(0, 0.1, 0.25, 0.5, 1)
  expect_compiled(samples,
    quantile(as.integer(x * 10), probs, type = 1), quantile(x, probs, type = 2),
    quantile(x, probs, type = 3), quantile(x, probs, type = 8), rank(x, ties.method = "min"),
    rank(x, ties.method = "max"), rank(x, ties.method = "first"), rank(x, ties.method = "last"),
    tolerance = 1e-12
  )
})

test_that("a statistic that R rejects gets R's error", {
  skip_without_device()
  x <- to_device(with_gaps)
  expect_error(apply(x, 1, function(v) cor(v, v, use = "all.obs")), "missing observations")
  expect_error(apply(x, 1, function(v) 2 * quantile(v, 0.5, names = FALSE)), "missing values")
})
