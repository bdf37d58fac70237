skip_if_not_installed("matrixStats")
set.seed(7)
plain <- matrix(round(rnorm(60), 1), 12, dimnames = list(gene = letters[1:12], cell = LETTERS[1:5]))
gaps <- replace(unname(plain), c(2, 14, 15, 40), c(NA, NA, NA, NA))
counts <- matrix(rpois(60, 2), 12, dimnames = list(NULL, LETTERS[1:5]))

expect_margins <- function(statistic, x, ..., kernel = ".") {
  for (name in paste0(c("row", "col"), statistic)) {
    call <- as.call(c(call("::", quote(matrixStats), as.name(name)), quote(x), list(...)))
    eval(bquote(expect_core(.(call), kernel, 1e-13, TRUE)))
  }
}

test_that("each statistic has matrixStats' values, type, shape and names", {
  for (statistic in c(setdiff(names(margin_forms), c("OrderStats", "Ranks")), "Sds", "IQRs")) {
    expect_margins(statistic, plain, useNames = TRUE)
  }
  expect_margins("OrderStats", plain, which = 4, useNames = TRUE)
  expect_margins("Ranks", plain, ties.method = "max", useNames = TRUE)
  expect_margins("Anys", counts, value = 0)
  for (statistic in c("Sums2", "Ranges", "Medians", "Cumsums")) expect_margins(statistic, counts)
  expect_margins("Quantiles", plain, probs = 0.3)
  expect_margins("Counts", counts, value = 2.5)
  expect_margins("Ranks", counts, ties.method = "average", preserveShape = TRUE, kernel = NULL)
  expect_margins("Vars", plain, rows = -1, cols = c(4, 2, 2), useNames = TRUE)
})

test_that("missing values count as in matrixStats", {
  for (statistic in c("Means2", "Vars", "Ranges", "Medians", "Mads", "Quantiles", "Counts")) {
    for (na.rm in c(FALSE, TRUE)) expect_margins(statistic, gaps, na.rm = na.rm)
  }
  for (statistic in c("Anys", "Alls")) {
    for (na.rm in c(FALSE, TRUE)) expect_margins(statistic, gaps > -1, na.rm = na.rm)
  }
  expect_margins("Ranks", gaps, ties.method = "max")
  expect_margins("AnyNAs", gaps)
})

test_that("other calls are left to matrixStats", {
  expect_margins("Vars", plain, rows = 99, kernel = NULL)
  expect_margins("Medians", plain, na.rm = "no", kernel = NULL)
  expect_margins("Sums2", c(plain), dim. = c(6L, 10L), kernel = NULL)
  expect_margins("Medians", plain > 0, kernel = NULL)
})
