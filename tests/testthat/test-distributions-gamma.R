for (family in c("gamma", "chisq")) test_family(family)
test_extreme_quantiles("gamma")

test_that("beta, lbeta, choose and lchoose agree with base R", {
  withr::local_seed(4)
  edges <- expand.grid(rep(list(c(-Inf, -1, 0, 0.5, 1, 2, 40, Inf, NA, NaN)), 2))
  a <- c(edges[[1]], log_uniform(2000, 1e-3, 1e6))
  b <- c(edges[[2]], log_uniform(2000, 1e-3, 1e6))
  expect_like_base(lbeta(a, b), a = a, b = b, tolerance = 1e-12)
  expect_like_base(beta(a, b), a = a, b = b, tolerance = 1e-12)

  n <- c(edges[[1]], sample(-100:1000, 2000, TRUE) + c(0, 0, 0.25, 0.5))
  k <- c(edges[[2]], sample(-1:100, 2000, TRUE))
  expect_like_base(choose(n, k), n = n, k = k, tolerance = 1e-11)
  expect_like_base(lchoose(n, k), n = n, k = k, tolerance = 1e-11)
  expect_like_base(choose(n, k), n = rep(0:50, 51) + 0, k = rep(0:50, each = 51) + 0)
})
