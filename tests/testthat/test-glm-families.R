skip_without_device()
local_long_columns()
d <- model_data()

test_that("a count model takes an offset", {
  expect_like_base_model(glm(count ~ u + f + offset(log(w)), poisson, d))
})

test_that("a family may be written in R", {
  family <- poisson()
  family$linkfun <- function(mu) log(expm1(mu))
  family$linkinv <- function(eta) log1p(exp(eta))
  family$mu.eta <- function(eta) 1 / (1 + exp(-eta))
  expect_like_base_model(glm(count ~ u + f, family, d))
})

test_that("glm() gives base R's object for every family and link", {
  skip_if_not(is_thorough())
  for (link in c("probit", "cloglog", "cauchit", "log")) {
    expect_like_base_model(glm(hit ~ u + f, binomial(link), d))
  }
  for (link in c("identity", "sqrt")) expect_like_base_model(glm(count ~ u + f, poisson(link), d))
  others <- list(
    gaussian(), gaussian("log"), Gamma(), inverse.gaussian(), quasipoisson(),
    quasi(power(1 / 3), "mu^2")
  )
  for (family in others) expect_like_base_model(glm(amount ~ u + f, family, d))
})
