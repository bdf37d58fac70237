set.seed(6)
values <- c(rnorm(3000), -1, 0, 1)
rough <- c(values, NA, Inf, NaN)

test_that("histograms are base R's", {
  expect_core(hist(rough, plot = FALSE), "tabulate")
  expect_core(hist(values, "FD", right = FALSE, plot = FALSE), "tabulate")
  for (right in c(TRUE, FALSE)) {
    for (lowest in c(TRUE, FALSE)) {
      expect_core(
        hist(rep(1:4, 9), 1:4, include.lowest = lowest, right = right, fuzz = 0, plot = FALSE),
        "tabulate"
      )
    }
  }
  expect_core(hist(values, 0:1, plot = FALSE))
})

test_that("densities are base R's", {
  expect_core(density(values), "add_terms", 1e-12, TRUE)
  expect_core(density(rough, na.rm = TRUE, kernel = "epan", n = 2000), "add_terms", 1e-12, TRUE)
  w <- abs(values)
  expect_core(density(values, 0.01, from = 0, to = 1, weights = w), "add_terms", 1e-12, TRUE)
  expect_core(density(1:100, "SJ"), "add_terms", 1e-12, TRUE)
  expect_core(density(rough))
})

test_that("interpolation has base R's bits", {
  x <- c(runif(500), 0, 1)
  y <- replace(rnorm(502), 1:3, c(NA, Inf, NA))
  at <- c(rough, x)
  expect_core(approx(x, y, at), "intervals")
  expect_core(approx(x, y, at, rule = 2:1, na.rm = FALSE), "intervals")
  for (f in c(0, 0.3, 1)) expect_core(approx(x, y, at, "constant", yleft = 7L, f = f), "intervals")
  expect_core(approx(sort(round(x, 1)), x, round(at, 1), ties = "ordered"), "intervals")
  expect_core(approx(1:9, (1:9)^2, matrix(1:4, 2)), "intervals")
  expect_core(approx(1:9, (1:9)^2, c(a = 1.5)), "intervals")
  expect_core(approxfun(x, y)(at), "intervals")
  expect_core(ecdf(round(rough, 2))(at), "intervals")
  expect_core(approx(x, y, at, "constant", f = 2))
})

test_that("an ecdf keeps nothing of gpufuse", {
  variables <- function(f) as.list(environment(f), all.names = TRUE, sorted = TRUE)
  expect_identical(variables(with_gpu(ecdf(values))), variables(ecdf(values)))
})

test_that("rank tests count ties without labels", {
  x <- round(values, 1)
  group <- rep(1:3, 1001)
  expect_core(wilcox.test(x, x[1:99] + 0.1), "sort|merge", 1e-12)
  expect_core(kruskal.test(c(x[-1], 0.1 + 0.2), group), "sort|merge", 1e-9)
})

test_that("hist() and density() of a device array download only their results", {
  expect_like_base(hist(x * 2, plot = FALSE), x = rough)
  expect_like_base(density(abs(x), adjust = 2),
    x = rep(values, 5), tolerance = 1e-12, scaled = TRUE, downloads = 5e4
  )
  withr::local_pdf(NULL)
  expect_invisible(hist(gpuVector(values), main = "a title"))
})

test_that("box plots and adjusted p-values are base R's", {
  expect_core(boxplot.stats(rough), "sort|merge")
  expect_core(p.adjust(pnorm(rough), "BH"), "sort|merge", 1e-13)
})

test_that("rank tests and box plots take a device array", {
  expect_like_base(wilcox.test(x, mu = 0.1), x = values, tolerance = 1e-12)
  expect_like_base(wilcox.test(x, y), x = values, y = values[1:99] + 0.1, tolerance = 1e-12)
  expect_like_base(kruskal.test(x, g),
    x = values, g = rep(1:3, 1001), tolerance = 1e-9, downloads = 2e4
  )
  expect_like_base(ks.test(x, "pnorm"), x = values, tolerance = 1e-12, scaled = TRUE)
  expect_like_base(boxplot(x, plot = FALSE), x = values)
})

test_that("grids and the test for order are base R's", {
  expect_core(seq.int(0.1, 7, length.out = 999) * 2, ".")
  expect_core(seq.int(0.1, by = 0.3, length.out = 999) * 2, ".")
  expect_core(seq.int(1, 999, length.out = 999))
  for (x in list(values, sort(values), rough, sort(round(values)), c(1:20, NA))) {
    expect_core(c(is.unsorted(x), is.unsorted(x, TRUE), is.unsorted(x, TRUE, TRUE)), ".")
  }
})
