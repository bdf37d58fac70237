skip_without_device()
d <- model_data()

test_that("glm() gives base R's object for every family and link", {
  for (link in c("logit", "probit", "cloglog", "cauchit", "log")) {
    expect_like_base_model(glm(hit ~ u + f, binomial(link), d))
  }
  for (link in c("log", "identity", "sqrt")) {
    expect_like_base_model(glm(count ~ u + f, poisson(link), d))
  }
  others <- list(
    gaussian("log"), Gamma(), inverse.gaussian(), quasipoisson(), quasi(power(1 / 3), "mu^2")
  )
  for (family in others) expect_like_base_model(glm(amount ~ u + f, family, d))
})

test_that("glm() takes every form of response, weights and offsets", {
  d$u[5] <- NA
  expect_like_base_model(glm(cbind(count, k - 1) ~ u + f, quasibinomial, d))
  expect_like_base_model(glm(f ~ u + b, binomial, d, subset = x > -1))
  expect_like_base_model(glm(b ~ u, binomial, d, weights = k - 1, na.action = na.exclude))
  expect_like_base_model(glm(count ~ u + offset(log(w)), poisson, d))
  expect_like_base_model(coef(glm(count ~ u + I(2 * u) + f, poisson, d, start = rep(0.1, 5))))
  expect_like_base_model(glm.fit(cbind(1, d$x), d$hit, family = binomial()))
})

test_that("a family may be written in R", {
  family <- poisson()
  family$linkfun <- function(mu) log(expm1(mu))
  family$linkinv <- function(eta) log1p(exp(eta))
  family$mu.eta <- function(eta) 1 / (1 + exp(-eta))
  expect_like_base_model(glm(count ~ u + f, family, d))
})

test_that("glm() raises base R's warnings and errors", {
  expect_like_base_model(glm(x > 0 ~ x, binomial, d)$converged)
  expect_like_base_model(glm(hit ~ u, binomial, d, control = list(maxit = 1)))
  expect_like_base_model(glm(u ~ x, binomial, d))
  expect_error(with_gpu(glm(count ~ x, binomial, d)), "y values must be 0 <= y <= 1")
  expect_error(with_gpu(glm(x ~ u, poisson, d)), "negative values not allowed")
  expect_error(with_gpu(glm(hit ~ I(1 / (k - 1)), binomial, d)), "NA/NaN/Inf in 'x'")
})

test_that("the logit link is base R's at its ends", {
  eta <- c(a = -800, b = -31, c = -30, d = 0.5, e = 30, f = 31, g = Inf, h = NA)
  expect_like_base_model(binomial()$linkinv(eta), tolerance = 1e-15)
  expect_like_base_model(log(binomial()$mu.eta(eta)), tolerance = 1e-15)
  allow_host_route()
  expect_error(with_gpu(binomial()$linkfun(c(0.5, 2))), "out of range")
})

test_that("the methods of a fit are base R's", {
  fit <- with_gpu(glm(hit ~ u + f, binomial, d))
  expect_like_base_model(list(summary(fit), vcov(fit), anova(fit, test = "Chisq"), drop1(fit)))
  expect_like_base_model(predict(fit, d, type = "response", se.fit = TRUE))
  expect_like_base_model(list(residuals(fit, "pearson"), hatvalues(fit), cooks.distance(fit)))
})

test_that("MASS's fits follow", {
  skip_if_not_installed("MASS")
  expect_like_base_model(MASS::rlm(y ~ x + f, d))
  expect_like_base_model(MASS::glm.nb(count ~ u + f, d), tolerance = 1e-7)
})
