test_that("median() gives base R's value and type", {
  inputs <- list(
    c(a = 3, b = 1, c = 2), c(4L, 1L, 2L), c(4L, 1L), c(TRUE, FALSE, TRUE), c(1L, NA), c(NaN, 1),
    NA, c(-Inf, Inf), c(1.5e308, 1.7e308), matrix(c(1, 9, 3, 4), 2)
  )
  for (x in inputs) expect_like_base(list(median(x), median(x, na.rm = TRUE)), x = x)
  expect_like_base(median(x), x = integer(), launches = FALSE)
  expect_like_base(median(x), x = c(0.1, 0.7, 0.3), type = "float")
})

test_that("long inputs give exact quantiles", {
  set.seed(1)
  inputs <- list(
    rnorm(3e5), rpois(70001, 2), rep(1, 9000), sample(c(rexp(5e4), rep(NA, 3e4))), as.double(1:2e4)
  )
  for (x in inputs) {
    expect_like_base(median(x, na.rm = TRUE), x = x)
    for (type in 1:9) {
      p <- c(0, 1, runif(5))
      expect_like_base(quantile(x, p, na.rm = TRUE, type = type), x = x)
    }
    expect_like_base(quantile(x, 0:100 / 100, na.rm = TRUE), x = x, downloads = 2048)
  }
})

test_that("every type of quantile agrees with base R at and between the order statistics", {
  set.seed(2)
  for (type in 1:9) {
    for (x in list(rnorm(10), c(sample(7), 3L), c(-Inf, 1, 1, Inf, Inf), 2, c(TRUE, FALSE))) {
      expect_like_base(quantile(x, 0:40 / 40, type = type), x = x)
      expect_like_base(quantile(x, 1, type = type, names = FALSE), x = x)
    }
    expect_like_base(quantile(x, c(NA, 0.5), type = type), x = 1:5)
    expect_like_base(quantile(x, na.rm = TRUE, type = type), x = NA_integer_)
  }
  expect_like_base(quantile(x, 1 / 3, digits = 3), x = 1:5)
  expect_like_base(quantile(x, numeric()), x = 1:5, launches = FALSE)
  expect_like_base(quantile(x), x = numeric(), launches = FALSE)
})

test_that("bad quantiles are errors", {
  skip_without_device()
  expect_error(quantile(to_device(c(1, NA))), "missing values", class = "gpufuse_error")
  expect_error(quantile(to_device(1:3), 2), "outside", class = "gpufuse_error")
  expect_error(quantile(to_device(1:3), type = 10), "1 to 9", class = "gpufuse_error")
})

test_that("IQR() and mad() stay on the device", {
  set.seed(3)
  for (x in list(rnorm(5000), c(rpois(21, 4), NA))) {
    expect_like_base(list(IQR(x, TRUE), IQR(x, TRUE, type = 1)), x = x)
    expect_like_base(list(mad(x), mad(x, na.rm = TRUE), mad(x, 1, 2, TRUE)), x = x)
    expect_like_base(
      list(mad(x, na.rm = TRUE, low = TRUE), mad(x, na.rm = TRUE, high = TRUE)), x = x
    )
  }
  expect_like_base(mad(x, na.rm = TRUE), x = c(Inf, Inf, 1, NA))
  expect_identical(mad(c(1, 2, 4)), stats::mad(c(1, 2, 4)))
})

test_that("mean() trims", {
  set.seed(4)
  for (x in list(rexp(9001), rpois(50, 3), c(1, NA, 5, 9), c(-Inf, 1, 2, Inf, Inf), NaN)) {
    for (trim in c(-1, 0.01, 0.2, 0.49, 0.5)) {
      expect_like_base(
        list(mean(x, trim), mean(x, trim, na.rm = TRUE)),
        x = x, tolerance = 5e-16
      )
    }
  }
})

test_that("columns of any length have their own medians", {
  skip_without_device()
  set.seed(5)
  for (rows in c(1, 2, 5, 100, 961, 3841, 20000)) {
    x <- matrix(rnorm(rows * (3 + 5000 %/% rows)), rows)
    x[, 1] <- NA
    x[sample(rows, rows / 2), 2] <- NaN
    for (na_rm in c(FALSE, TRUE)) {
      expect_same(cpp_median(x, rows, na_rm)[], apply(x, 2, median, na_rm), tolerance = 2.3e-16)
    }
  }
})
