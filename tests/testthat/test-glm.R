skip_without_device()
local_long_columns()
d <- model_data()

test_that("glm() gives base R's object", {
  expect_like_base_model(glm(hit ~ u + f, binomial, d))
  expect_like_base_model(glm(f ~ u + b, binomial, d))
  expect_like_base_model(glm.fit(cbind(1, d$x), d$hit, family = binomial()))
})

test_that("glm() raises base R's warnings and errors", {
  separated <- expect_like_base_model(fit$converged, glm(as.integer(x > 0) ~ x, binomial, d))
  expect_false(separated)
  expect_like_base_model(glm(hit ~ u, binomial, d, control = list(maxit = 1)))
  expect_base_errors(glm(count ~ x, binomial, d), glm(x ~ u, poisson, d))
  expect_error(with_gpu(glm(hit ~ I(1 / (k - 1)), binomial, d)), "NA/NaN/Inf in 'x'")
})

test_that("the logit link is base R's at its ends", {
  eta <- rep(c(a = -800, b = -31, c = -30, d = 0.5, e = 30, f = 31, g = Inf, h = NA), 1000)
  expect_like_base_model(log(binomial()$linkinv(eta)), tolerance = 1e-15, row_numbers = 1)
  expect_like_base_model(log(binomial()$mu.eta(eta)), tolerance = 1e-15, row_numbers = 1)
  expect_base_errors(binomial()$linkfun(d$u + 0.5))
})

test_that("the methods of a fit are base R's", {
  expect_like_base_model(
    list(summary(fit), vcov(fit), anova(fit, test = "Chisq"), residuals(fit, "pearson")),
    glm(hit ~ u + f, binomial, d)
  )
  expect_like_base_model(predict(fit, d, type = "response"), glm(hit ~ u + f, binomial, d))
})

test_that("a fit holds nothing of gpufuse's", {
  allow_host_route()
  fit <- with_gpu(glm(`environment<-`(hit ~ u, globalenv()), binomial, d))
  expect_length(grepRaw("gpufuse", serialize(fit, NULL)), 0)
})
