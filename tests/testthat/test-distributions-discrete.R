for (family in discrete_families) test_family(family)
for (family in c("pois", "binom", "nbinom")) test_extreme_quantiles(family)

test_that("the quantile of stats' probability at a count is that count", {
  skip_without_device()
  withr::local_seed(2)
  for (family in discrete_families) {
    for (lower in c(TRUE, FALSE)) {
      cases <- random_parameters(family, 500)
      cases$x <- family_in_stats("q", family, cases, x = runif(500, 0.01, 0.99))
      p <- family_in_stats("p", family, cases, lower = lower)
      inner <- p > 1e-3 & p < 1 - 1e-3
      got <- family_on_device("q", family, cases, x = p, lower = lower)
      expect_identical(got[inner], cases$x[inner], label = family)
    }
  }
})

test_that("a fractional count or size gives base R's warning", {
  expect_like_base(dbinom(x, 2, 0.5), x = c(0.5, 1), tolerance = 1e-14)
  expect_like_base(pbinom(1, size, 0.5), size = c(2.5, 3), tolerance = 1e-14)
})
